package dev.millrace.internal.aggregate;

import dev.millrace.internal.sql.SqlType;
import dev.millrace.internal.udf.code.UserAggregate;
import dev.millrace.kernels.aggregate.MergeableAggregate;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/** One of the user's aggregates, whose arguments and result are doubles. */
record UserAggregateFunction(String name, UserAggregate user) implements AggregateFunction {
    @Override
    public List<String> signatures() {
        return List.of(name + "(" + String.join(", ", Collections.nCopies(user.arguments(), "x")) + ")");
    }

    @Override
    public BoundAggregate bind(AggregateCall call) {
        AggregateInput[] inputs = new AggregateInput[user.arguments()];
        Arrays.setAll(inputs, index -> call.number(index, SqlType.DOUBLE));
        return call.nullIfEmpty(call.apply(new Kernel(user), inputs));
    }

    private record Kernel(UserAggregate user) implements AggregateKernel.Mergeable {
        @Override
        public MergeableAggregate create(SqlType input) {
            return user.kernel();
        }

        @Override
        public int width(SqlType input) {
            return user.width();
        }

        @Override
        public Order order() {
            return Order.EVENTS_AND_STATES;
        }
    }
}
