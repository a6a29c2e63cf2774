package dev.millrace.plan;

import dev.millrace.sql.Query;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * Some rows of a table, as a query that has not run yet.
 *
 * @param rows how many rows the query reads, which is a guide to its cost and size
 * @param origin a name that stays the same from run to run,  or the empty string
 */
public record Part(Query query, long rows, String origin, StoredTimes times) {
    public Part(Query query, long rows, String origin) {
        this(query, rows, origin, StoredTimes.NONE);
    }

    public Part(Query query, long rows) {
        this(query, rows, "");
    }

    /** One or more parts as one. */
    public static Part join(List<Part> parts) {
        return new Part(
                Query.unionAll(parts.stream().map(Part::query).toList()),
                rows(parts),
                parts.get(0).origin());
    }

    public static long rows(List<Part> parts) {
        return parts.stream().mapToLong(Part::rows).sum();
    }

    public Part map(UnaryOperator<Query> wrap) {
        Query wrapped = wrap.apply(query);
        return wrapped.equals(query) ? this : new Part(wrapped, rows, origin);
    }
}
