package dev.millrace.internal.aggregate;

import dev.millrace.internal.plan.Aggregation;
import dev.millrace.internal.sql.SqlType;
import dev.millrace.kernels.aggregate.AggregateStates;
import dev.millrace.kernels.aggregate.Count;
import dev.millrace.kernels.aggregate.MergeableAggregate;
import java.util.List;
import java.util.Optional;

/** Counts events, or those that have a value. */
final class CountFunction implements AggregateFunction {
    static final AggregateKernel KERNEL = new Kernel();

    @Override
    public List<String> signatures() {
        return List.of("count(*)", "count(x)");
    }

    @Override
    public BoundAggregate bind(AggregateCall call) {
        return call.result(SqlType.BIGINT, results -> results.get(0), call.apply(KERNEL, call.value(0)));
    }

    @Override
    public boolean isTotal() {
        return true;
    }

    @Override
    public Optional<Aggregation.Split> split(DuckDbAggregateCall call) {
        return call.mergedBy("sum");
    }

    private record Kernel() implements AggregateKernel.Mergeable {
        @Override
        public MergeableAggregate create(SqlType input) {
            return new Count();
        }

        @Override
        public Reads reads() {
            return Reads.NOTHING;
        }

        @Override
        public KernelEncoding resultEncoding(KernelEncoding input) {
            return KernelEncoding.COUNT;
        }

        @Override
        public List<long[]> resultWords(AggregateStates finished) {
            return List.of(finished.counts());
        }
    }
}
