package dev.millrace.internal.aggregate;

import dev.millrace.internal.sql.SqlType;
import dev.millrace.kernels.aggregate.MergeableAggregate;
import dev.millrace.kernels.aggregate.Variance;
import java.util.List;
import java.util.function.Function;

/** The variance or the standard deviation, of a sample or of a population. */
final class VarianceFunction implements AggregateFunction {
    @Override
    public List<String> signatures() {
        return List.of("stddev(x)", "stddev_samp(x)", "stddev_pop(x)", "variance(x)", "var_samp(x)", "var_pop(x)");
    }

    @Override
    public BoundAggregate bind(AggregateCall call) {
        int lostDegrees = call.function().endsWith("_pop") ? 0 : 1;
        boolean root = call.function().startsWith("stddev");
        KernelCall squares = call.apply(new Kernel(), call.number(0, SqlType.DOUBLE));
        Function<List<String>, String> finish = results -> {
            String variance = results.get(0) + " / (" + results.get(1) + " - " + lostDegrees + ")";
            String value = root ? "sqrt(" + variance + ")" : variance;
            return "CASE WHEN " + results.get(1) + " > " + lostDegrees + " THEN " + value + " END";
        };
        return call.result(SqlType.DOUBLE, finish, squares, squares.count());
    }

    /** Gives the sum of squared deviations from the mean. */
    private record Kernel() implements AggregateKernel.Mergeable {
        @Override
        public MergeableAggregate create(SqlType input) {
            return new Variance();
        }
    }
}
