package dev.millrace.internal.aggregate;

import dev.millrace.error.MillraceException;
import dev.millrace.internal.plan.Aggregation;
import dev.millrace.internal.sql.SqlType;
import dev.millrace.kernels.aggregate.AggregateStates;
import dev.millrace.kernels.aggregate.DoubleSum;
import dev.millrace.kernels.aggregate.ExactSum;
import dev.millrace.kernels.aggregate.MergeableAggregate;
import java.util.List;
import java.util.Optional;

/** Adds numbers. A sum of integers or decimals is exact. */
final class SumFunction implements AggregateFunction {
    @Override
    public List<String> signatures() {
        return List.of("sum(x)");
    }

    @Override
    public BoundAggregate bind(AggregateCall call) {
        KernelCall sum = sum(call);
        SqlType given = call.arguments().get(0).type();
        SqlType type = given.isReal() || given.isDecimal() ? sum.inputs().get(0).type() : SqlType.HUGEINT;
        return call.result(type, results -> type.cast(results.get(0)), sum);
    }

    @Override
    public boolean isTotal() {
        return true;
    }

    @Override
    public Optional<Aggregation.Split> split(DuckDbAggregateCall call) {
        return call.mergedBy("sum");
    }

    static KernelCall sum(AggregateCall call) {
        SqlType given = call.arguments().get(0).type();
        return given.isReal()
                ? call.apply(new DoubleKernel(), call.number(0, SqlType.DOUBLE))
                : call.apply(new ExactKernel(), call.number(0, SqlType.decimal(38, given.scale())));
    }

    private record DoubleKernel() implements AggregateKernel.Mergeable {
        @Override
        public MergeableAggregate create(SqlType input) {
            return new DoubleSum();
        }
    }

    private record ExactKernel() implements AggregateKernel.Mergeable {
        @Override
        public MergeableAggregate create(SqlType input) {
            return new ExactSum();
        }

        @Override
        public KernelEncoding resultEncoding(KernelEncoding input) {
            return KernelEncoding.of(SqlType.decimal(38, input.value().scale()), true);
        }

        @Override
        public List<long[]> resultWords(AggregateStates finished) {
            long[][] words = finished.words();
            for (int row = 0; row < finished.counts().length; row++) {
                if (!ExactSum.fitsDecimal(words[0][row], words[1][row], words[2][row])) {
                    throw MillraceException.failure(
                            "a sum has more than 38 digits, the most that can be exact. Cast its values to double.");
                }
            }
            return List.of(words[0], words[1]);
        }
    }
}
