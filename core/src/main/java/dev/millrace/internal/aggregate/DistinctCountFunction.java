package dev.millrace.internal.aggregate;

import dev.millrace.internal.sql.SqlType;
import dev.millrace.kernels.aggregate.DistinctCount;
import dev.millrace.kernels.aggregate.RetractableAggregate;
import java.util.List;

/** Counts the different values, exactly. */
final class DistinctCountFunction implements AggregateFunction {
    @Override
    public List<String> signatures() {
        return List.of("count(distinct x)");
    }

    @Override
    public BoundAggregate bind(AggregateCall call) {
        return call.result(SqlType.BIGINT, results -> results.get(0), call.apply(new Kernel(), call.value(0)));
    }

    @Override
    public boolean isTotal() {
        return true;
    }

    private record Kernel() implements AggregateKernel.Retractable {
        @Override
        public RetractableAggregate create(long[][] values, SqlType input) {
            return new DistinctCount(values[0], input.isReal());
        }

        @Override
        public KernelEncoding resultEncoding(KernelEncoding input) {
            return KernelEncoding.COUNT;
        }
    }
}
