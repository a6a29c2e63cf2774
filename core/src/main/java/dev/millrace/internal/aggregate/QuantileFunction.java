package dev.millrace.internal.aggregate;

import dev.millrace.internal.sql.SqlType;
import dev.millrace.kernels.aggregate.Quantile;
import dev.millrace.kernels.aggregate.RetractableAggregate;
import java.util.List;

/** An exact quantile, interpolated between the two nearest values. */
final class QuantileFunction implements AggregateFunction {
    @Override
    public List<String> signatures() {
        return List.of("median(x)", "quantile_cont(x, 0.9)");
    }

    @Override
    public BoundAggregate bind(AggregateCall call) {
        double fraction = call.function().equals("median") ? 0.5 : fraction(call);
        return call.nullIfEmpty(call.apply(new Kernel(fraction), call.number(0, SqlType.DOUBLE)));
    }

    private static double fraction(AggregateCall call) {
        String error = "the second argument of quantile_cont() is one number from 0 to 1, as in quantile_cont(x, 0.9).";
        return call.constant()
                .apply(SqlType.DOUBLE)
                .filter(text -> text.matches("[\\d.eE-]+"))
                .map(Double::valueOf)
                .filter(fraction -> fraction >= 0 && fraction <= 1)
                .orElseThrow(() -> call.source().mistake(error));
    }

    private record Kernel(double fraction) implements AggregateKernel.Retractable {
        @Override
        public RetractableAggregate create(long[][] values, SqlType input) {
            return new Quantile(values[0], fraction);
        }
    }
}
