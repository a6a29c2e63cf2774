package dev.millrace.run;

import dev.millrace.duck.Database;
import dev.millrace.plan.Aggregation;
import dev.millrace.plan.Planning;
import dev.millrace.plan.Shape;
import dev.millrace.plan.Table;
import dev.millrace.sql.Column;
import dev.millrace.task.FindFacts;
import dev.millrace.text.TextTable;
import dev.millrace.text.Words;
import java.util.ArrayList;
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
    static Preview of(Database database, Planning planning, Table table, long limit) {
        List<Long> shards = planning
                .run(
                        "count rows",
                        table.parts(),
                        part -> new FindFacts(part.query().select("count(*)"), part.rows()))
                .stream()
                .map(facts -> facts.rows().get(0).integer(0))
                .toList();
        Shape shape = table.shape();
        long groups = shape.groups().isEmpty()
                ? 1
                : new Aggregation(shape.groupColumns(), List.of())
                        .plan(planning, "count groups", table)
                        .rows();
        List<List<@Nullable String>> first = new ArrayList<>();
        new Showing(database, planning, false).list(table, limit, first::add);
        return new Preview(shape.columns(), shape.groups(), groups, shards, first);
    }

    public long rows() {
        return shards.stream().mapToLong(Long::longValue).sum();
    }

    @Override
    public String toString() {
        String grouping = groupedBy.isEmpty()
                ? ""
                : ", " + Words.count(groups, "group") + " by " + Words.printable(String.join(", ", groupedBy));
        long least = Collections.min(shards);
        long most = Collections.max(shards);
        String from = least == most ? "" : String.format(Locale.ROOT, "%,d to ", least);
        String sizes = shards.size() == 1 ? "" : " of " + from + Words.count(most, "row");
        return TextTable.ofRows(grouping + ", " + Words.count(shards.size(), "shard") + sizes, columns, first, rows());
    }
}
