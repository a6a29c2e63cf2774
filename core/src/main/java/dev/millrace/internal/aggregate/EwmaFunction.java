package dev.millrace.internal.aggregate;

import dev.millrace.internal.base.error.SourceText;
import dev.millrace.internal.plan.DurationLiteral;
import dev.millrace.internal.sql.SqlType;
import dev.millrace.kernels.aggregate.Ewma;
import dev.millrace.kernels.aggregate.MergeableAggregate;
import java.util.ArrayList;
import java.util.List;

/** The exponentially weighted mean, in which the weight of a value halves with each half-life of its age. */
final class EwmaFunction implements AggregateFunction {
    @Override
    public List<String> signatures() {
        return List.of("ewma(x, '10s')");
    }

    @Override
    public BoundAggregate bind(AggregateCall call) {
        SourceText source = call.source();
        String error = "the second argument of ewma() is its half-life, as in ewma(x, '10s').";
        String text = call.constant().apply(SqlType.TEXT).orElseThrow(() -> source.mistake(error));
        DurationLiteral halfLife = DurationLiteral.parse(source.with(text));
        if (halfLife.amount() == 0) {
            throw source.mistake("the half-life of ewma() must be longer than 0.");
        }
        List<AggregateInput> inputs = new ArrayList<>(List.of(call.number(0, SqlType.DOUBLE)));
        call.ageOrigin().ifPresent(time -> inputs.add(new AggregateInput(time.sql(), time.type())));
        return call.nullIfEmpty(
                new KernelCall(inputs.get(0), List.copyOf(inputs), call.lastOfInstant(), new Kernel(halfLife.nanos())));
    }

    private record Kernel(long halfLifeNanos) implements AggregateKernel.Mergeable {
        @Override
        public MergeableAggregate create(SqlType input) {
            return new Ewma((double) halfLifeNanos);
        }

        @Override
        public Order order() {
            return Order.TIMES;
        }
    }
}
