package dev.millrace.internal.plan;

import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.Query;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * One split of a table's rows, as a query that has not run yet.
 *
 * @param rows how many rows the query reads, which is a guide to its cost and size
 * @param origin a name that stays the same from run to run, or the empty string
 * @param range the rows of a file that the query reads, if it only passes those through row-wise steps
 */
public record Part(Query query, long rows, String origin, ParquetTimeStatistics times, Optional<MergeableScan> range) {
    public Part(Query query, long rows, String origin, ParquetTimeStatistics times) {
        this(query, rows, origin, times, Optional.empty());
    }

    public Part(Query query, long rows, String origin) {
        this(query, rows, origin, ParquetTimeStatistics.NONE);
    }

    public Part(Query query, long rows) {
        this(query, rows, "");
    }

    public static Part empty(List<Column> columns) {
        return new Part(Query.noRows(columns), 0);
    }

    /** The union of one or more parts, in which adjacent ranges of a file become one scan. */
    public static Part join(List<Part> parts) {
        List<Query> queries = new ArrayList<>();
        Optional<MergeableScan> open = Optional.empty();
        for (Part part : parts) {
            Optional<MergeableScan> longer = open.flatMap(before -> part.range.flatMap(before::followedBy));
            longer.ifPresentOrElse(
                    both -> queries.set(queries.size() - 1, both.query()), () -> queries.add(part.query));
            open = longer.or(part::range);
        }
        return new Part(Query.unionAll(queries), rows(parts), parts.get(0).origin());
    }

    public static long rows(List<Part> parts) {
        return parts.stream().mapToLong(Part::rows).sum();
    }

    /** Each of some parts, with its query wrapped. */
    public static List<Part> mapAll(List<Part> parts, UnaryOperator<Query> wrap) {
        return Lists.map(parts, part -> part.map(wrap));
    }

    public Part map(UnaryOperator<Query> wrap) {
        Query wrapped = wrap.apply(query);
        return wrapped.equals(query) ? this : new Part(wrapped, rows, origin);
    }
}
