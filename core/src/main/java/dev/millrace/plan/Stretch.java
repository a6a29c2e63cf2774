package dev.millrace.plan;

import dev.millrace.sql.Query;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;

/**
 * A range of a file's rows, after any row-wise steps. Each scan parses the file's whole footer, so neighbouring
 * stretches are read as one.
 *
 * @param scan gives the query for any first row and number of rows
 */
public record Stretch(long first, long rows, BiFunction<Long, Long, Query> scan) {
    Query query() {
        return scan.apply(first, rows);
    }

    Stretch after(UnaryOperator<Query> rowWise) {
        return new Stretch(first, rows, scan.andThen(rowWise));
    }

    /** Both as one, if the other goes on in the same file, through the same steps. */
    Optional<Stretch> followedBy(Stretch next) {
        return next.first == first + rows
                        && scan.apply(next.first, next.rows)
                                .sql()
                                .equals(next.query().sql())
                ? Optional.of(new Stretch(first, rows + next.rows, scan))
                : Optional.empty();
    }
}
