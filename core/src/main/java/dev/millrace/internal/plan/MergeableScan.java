package dev.millrace.internal.plan;

import dev.millrace.internal.sql.Query;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;

/**
 * A range of a file's rows, after any row-wise steps. Each scan parses the file's whole footer, so adjacent ranges are
 * merged into one scan.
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

    /** The merged range, if the other starts where this ends and has the same plan but for its rows. */
    Optional<MergeableScan> followedBy(MergeableScan next) {
        return next.first == first + rows && scan.apply(next.first, next.rows).equals(next.query())
                ? Optional.of(new MergeableScan(first, rows + next.rows, scan))
                : Optional.empty();
    }
}
