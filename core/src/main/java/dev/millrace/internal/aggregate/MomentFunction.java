package dev.millrace.internal.aggregate;

import dev.millrace.internal.expr.SortKey;
import dev.millrace.internal.plan.GroupOrigin;
import dev.millrace.internal.sql.SqlType;
import dev.millrace.kernels.aggregate.AggregateStates;
import dev.millrace.kernels.aggregate.MergeableAggregate;
import dev.millrace.kernels.aggregate.Moments;
import java.util.List;

/** The skewness or the excess kurtosis of a sample. */
final class MomentFunction implements AggregateFunction.WithOwnSql {
    @Override
    public List<String> signatures() {
        return List.of("skewness(x)", "kurtosis(x)");
    }

    @Override
    public BoundAggregate bind(AggregateCall call) {
        return call.nullIfUndefined(call.apply(new Kernel(call.function().equals("kurtosis")), call.oneWordNumber(0)));
    }

    /** DuckDB's own fails on NaN, and loses digits far from zero. */
    @Override
    public String sqlOverGroup(AggregateCall call, String value, List<SortKey> order) {
        return """
                CASE WHEN count(%2$s) < %3$s THEN NULL WHEN NOT bool_and(isfinite(%2$s)) THEN 'NaN'::DOUBLE \
                WHEN max(%2$s) > 0 THEN %1$s(%2$s) FILTER (isfinite(%2$s)) END""".formatted(
                        call.function(),
                        origins(call).get(0).distance(),
                        call.function().equals("kurtosis") ? 4 : 3);
    }

    @Override
    public List<GroupOrigin> origins(AggregateCall call) {
        AggregateInput number = call.oneWordNumber(0);
        return List.of(new GroupOrigin(number.type().cast(number.sql()), number.type()));
    }

    private record Kernel(boolean kurtosis) implements AggregateKernel.Mergeable {
        @Override
        public MergeableAggregate create(SqlType input) {
            return new Moments(input.isInteger());
        }

        @Override
        public AggregateKernel ofStates() {
            return new Kernel(false);
        }

        @Override
        public KernelEncoding resultEncoding(KernelEncoding input) {
            return KernelEncoding.of(SqlType.DOUBLE, false);
        }

        @Override
        public List<long[]> resultWords(AggregateStates finished) {
            return List.of(kurtosis ? Moments.kurtosis(finished) : Moments.skewness(finished));
        }
    }
}
