package dev.millrace.features.window;

import dev.millrace.kernels.aggregate.Aggregate;
import dev.millrace.kernels.aggregate.Count;
import dev.millrace.kernels.aggregate.Endmost;
import dev.millrace.kernels.aggregate.ExactSum;
import dev.millrace.kernels.aggregate.Extreme;
import dev.millrace.kernels.aggregate.RealSum;
import dev.millrace.kernels.aggregate.Spread;
import dev.millrace.sql.SqlType;

/** What a kernel computes over the values of an input that lie in a window. With no values, the result is zero or null. */
public record Measure(Input input, Kind kind) {
    public enum Kind {
        COUNT,
        REAL_SUM,
        EXACT_SUM,
        /** The sum of squared deviations from the mean. */
        SPREAD,
        MIN,
        MAX,
        FIRST,
        LAST;

        Aggregate aggregate(SqlType type) {
            return switch (this) {
                case COUNT -> new Count();
                case REAL_SUM -> new RealSum();
                case EXACT_SUM -> new ExactSum();
                case SPREAD -> new Spread();
                case MIN, MAX -> new Extreme(this == MAX, type.isReal());
                case FIRST, LAST -> new Endmost(this == LAST);
            };
        }

        boolean dependsOnOrder() {
            return this == FIRST || this == LAST;
        }
    }

    /** How many values this measure was taken over. */
    public Measure count() {
        return new Measure(input, Kind.COUNT);
    }
}
