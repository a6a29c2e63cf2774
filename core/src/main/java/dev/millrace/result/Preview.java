package dev.millrace.result;

import dev.millrace.internal.base.text.TextTable;
import dev.millrace.internal.base.text.Words;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A table at a glance.
 *
 * @param groups the rows' distinct values of {@code groupedBy}
 * @param shards the rows of each part of the table that a task would read
 * @param first its first rows, as CSV output would spell them
 */
public record Preview(
        List<Column> columns,
        List<String> groupedBy,
        long groups,
        List<Long> shards,
        List<List<@Nullable String>> first) {
    /**
     * A column of the table.
     *
     * @param type as a pipeline spells it, such as {@code integer}, {@code text} or {@code decimal(12,2)}
     */
    public record Column(String name, String type) {}

    /** The number of rows in the whole table. */
    public long rows() {
        return shards.stream().mapToLong(Long::longValue).sum();
    }

    @Override
    public String toString() {
        String grouping = groupedBy.isEmpty()
                ? ""
                : ", " + Words.count(groups, "group") + " by " + Words.printable(String.join(", ", groupedBy));
        long min = Collections.min(shards);
        long max = Collections.max(shards);
        String from = min == max ? "" : String.format(Locale.ROOT, "%,d to ", min);
        String sizes = shards.size() == 1 ? "" : " of " + from + Words.count(max, "row");
        return TextTable.ofRows(
                grouping + ", " + Words.count(shards.size(), "shard") + sizes,
                columns.stream().map(Column::name).toList(),
                columns.stream().map(Column::type).toList(),
                first,
                rows());
    }
}
