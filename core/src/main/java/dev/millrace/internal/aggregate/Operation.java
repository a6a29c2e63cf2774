package dev.millrace.internal.aggregate;

import static java.util.Objects.requireNonNull;

import dev.millrace.error.MillraceException;
import dev.millrace.internal.sql.SqlType;
import dev.millrace.internal.udf.code.UserAggregate;
import dev.millrace.kernels.aggregate.Aggregate;
import dev.millrace.kernels.aggregate.AggregateStates;
import dev.millrace.kernels.aggregate.Count;
import dev.millrace.kernels.aggregate.DistinctCount;
import dev.millrace.kernels.aggregate.DoubleSum;
import dev.millrace.kernels.aggregate.Ewma;
import dev.millrace.kernels.aggregate.ExactSum;
import dev.millrace.kernels.aggregate.FirstOrLast;
import dev.millrace.kernels.aggregate.MinOrMax;
import dev.millrace.kernels.aggregate.Quantile;
import dev.millrace.kernels.aggregate.RetractableAggregate;
import dev.millrace.kernels.aggregate.Variance;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a kernel computes over the values in a window. With no values, the result is zero or null.
 *
 * @param parameter the fraction of a quantile, or the half-life of a fading mean in nanoseconds
 * @param user present for that kind alone
 */
public record Operation(
        Kind kind, double parameter, @Nullable UserAggregate user) implements Serializable {
    public static final Operation COUNT = new Operation(Kind.COUNT);

    public enum Kind {
        COUNT,
        REAL_SUM,
        EXACT_SUM,
        /** The sum of squared deviations from the mean. */
        SPREAD,
        MIN,
        MAX,
        FIRST,
        LAST,
        /** 1 if there is a last event, and its value is not null. */
        LAST_HAS_VALUE,
        FADING_MEAN,
        QUANTILE,
        DISTINCT,
        USER
    }

    public Operation(Kind kind) {
        this(kind, 0);
    }

    public Operation(Kind kind, double parameter) {
        this(kind, parameter, null);
    }

    public Operation(UserAggregate user) {
        this(Kind.USER, 0, user);
    }

    /** The words of its state. */
    public int width(SqlType type) {
        return user == null ? aggregate(type).width() : user.width();
    }

    /** Whether it has a {@link #tally}, and no {@link #aggregate}. */
    public boolean holdsWindow() {
        return kind == Kind.QUANTILE || kind == Kind.DISTINCT;
    }

    public Aggregate aggregate(SqlType type) {
        return switch (kind) {
            case COUNT -> new Count();
            case REAL_SUM -> new DoubleSum();
            case EXACT_SUM -> new ExactSum();
            case SPREAD -> new Variance();
            case MIN, MAX -> new MinOrMax(kind == Kind.MAX, type.isReal());
            case FIRST, LAST, LAST_HAS_VALUE -> new FirstOrLast(isOfLastEvent());
            case FADING_MEAN -> new Ewma(parameter);
            case USER -> requireNonNull(user).kernel();
            case QUANTILE, DISTINCT -> throw new IllegalStateException(kind + " has no state to merge");
        };
    }

    public RetractableAggregate tally(long[] values, SqlType type) {
        return kind == Kind.QUANTILE ? new Quantile(values, parameter) : new DistinctCount(values, type.isReal());
    }

    /** The words of each result, as they cross to DuckDB, from finished states. */
    public List<long[]> results(AggregateStates finished, KernelEncoding wire) {
        long[][] words = finished.words();
        for (int i = 0; kind == Kind.EXACT_SUM && i < finished.counts().length; i++) {
            if (!ExactSum.fitsDecimal(words[0][i], words[1][i], words[2][i])) {
                throw MillraceException.failure(
                        "a sum has more than 38 digits, the most that can be exact. Cast its values to double.");
            }
        }
        return kind == Kind.COUNT ? List.of(finished.counts()) : List.of(words).subList(0, wire.words());
    }

    /** Whether the result is a number of values, rather than of the values' own type. */
    public boolean counts() {
        return kind == Kind.COUNT || kind == Kind.DISTINCT || kind == Kind.LAST_HAS_VALUE;
    }

    public boolean isOfLastEvent() {
        return kind == Kind.LAST || kind == Kind.LAST_HAS_VALUE;
    }

    /** Whether each value comes with its time. */
    public boolean needsTimes() {
        return dependsOnOrder() || kind == Kind.FADING_MEAN;
    }

    /** Whether the order of events of equal time matters. */
    public boolean dependsOnOrder() {
        return kind == Kind.FIRST || isOfLastEvent() || kind == Kind.USER;
    }
}
