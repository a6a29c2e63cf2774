package dev.millrace;

import dev.millrace.api.Columns;
import dev.millrace.api.EventStream;
import dev.millrace.api.Events;
import dev.millrace.api.Lookback;
import java.io.Serializable;

/** An {@link EventStream} made of lambdas. */
record LambdaStream<S extends Serializable>(Lookback lookback, Code.Factory<S> states, Table.StreamHandlers<S> handlers)
        implements EventStream<S> {
    @Override
    public S newState() {
        return states.get();
    }

    @Override
    public Handler<S> declare(Columns columns, Events events) {
        return handlers.declare(columns, events);
    }
}
