package dev.millrace.internal.plan;

import dev.millrace.internal.sql.Query;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;

/**
 * A range of a file's rows, after any row-wise steps. Each scan parses the file's whole footer, so neighbouring
 * stretches are read as one.
 *
 * @param scan gives the query for any first row and number of rows
 */
public record MergeableScan(long first, long rows, BiFunction<Long, Long, Query> scan) {
    Query query() {
        return scan.apply(first, rows);
    }

    MergeableScan after(UnaryOperator<Query> rowWise) {
        return new MergeableScan(first, rows, scan.andThen(rowWise));
    }

    /** Both as one, if the other goes on in the same file, through the same steps. */
    Optional<MergeableScan> followedBy(MergeableScan next) {
        return next.first == first + rows && scan.apply(next.first, next.rows).equals(next.query())
                ? Optional.of(new MergeableScan(first, rows + next.rows, scan))
                : Optional.empty();
    }
}
