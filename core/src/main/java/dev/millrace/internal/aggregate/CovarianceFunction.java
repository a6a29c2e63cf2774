package dev.millrace.internal.aggregate;

import dev.millrace.internal.expr.SortKey;
import dev.millrace.internal.plan.Aggregation;
import dev.millrace.internal.plan.GroupOrigin;
import dev.millrace.internal.sql.SqlType;
import dev.millrace.kernels.aggregate.AggregateStates;
import dev.millrace.kernels.aggregate.Covariance;
import dev.millrace.kernels.aggregate.PairStatistic;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** The correlation, the covariance or the least-squares line of the events that have both of two numbers. */
final class CovarianceFunction implements AggregateFunction.WithOwnSql {
    @Override
    public List<String> signatures() {
        return List.of("corr(y, x)", "covar_samp(y, x)", "covar_pop(y, x)", "regr_slope(y, x)", "regr_intercept(y, x)");
    }

    @Override
    public BoundAggregate bind(AggregateCall call) {
        AggregateInput y = call.oneWordNumber(0);
        AggregateInput x = call.oneWordNumber(1);
        // A pair has one fold, whichever way round it is written.
        boolean swapped = x.sql().compareTo(y.sql()) > 0;
        AggregateInput first = swapped ? y : x;
        AggregateInput second = swapped ? x : y;
        Kernel kernel =
                new Kernel(first.type().isInteger(), second.type().isInteger(), statistic(call.function()), swapped);
        return call.nullIfUndefined(call.apply(kernel, first, second));
    }

    @Override
    public String sqlOverGroup(AggregateCall call, String value, List<SortKey> order) {
        return CovarianceSql.ofRows(call).result(statistic(call.function()));
    }

    @Override
    public List<GroupOrigin> origins(AggregateCall call) {
        return CovarianceSql.ofRows(call).origins();
    }

    @Override
    public Optional<Aggregation.Split> splitOverGroup(AggregateCall call, String name, List<SortKey> order) {
        return Optional.of(CovarianceSql.ofRows(call).split(name, statistic(call.function())));
    }

    private static PairStatistic statistic(String function) {
        return PairStatistic.valueOf(function.toUpperCase(Locale.ROOT));
    }

    private record Kernel(boolean integerX, boolean integerY, PairStatistic statistic, boolean swapped)
            implements AggregateKernel.Mergeable {
        @Override
        public Covariance create(SqlType input) {
            return new Covariance(integerX, integerY);
        }

        @Override
        public AggregateKernel ofStates() {
            return new Kernel(integerX, integerY, PairStatistic.CORR, false);
        }

        @Override
        public KernelEncoding resultEncoding(KernelEncoding input) {
            return KernelEncoding.of(SqlType.DOUBLE, false);
        }

        @Override
        public List<long[]> resultWords(AggregateStates finished) {
            return List.of(statistic.of(new Covariance(integerX, integerY), finished, swapped));
        }
    }
}
