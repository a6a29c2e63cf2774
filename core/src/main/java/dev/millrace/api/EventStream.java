package dev.millrace.api;

import java.io.Serializable;

/**
 * The class of a {@code stream} step, which reads each key's events in time order and emits events. Ties go by the table's
 * {@code order}, and then by the order of the rows. If the table has {@code known_at}, events come in the order in which they became
 * visible, and only then by time, so time can go back.
 *
 * <p>One instance serves many keys, so all that it remembers must be in the state. Between two instants the state may be
 * serialised, and read back in another process.
 *
 * @param <S> what is remembered of one key, changed in place
 */
public interface EventStream<S extends Serializable> extends Serializable {
    /** Reads the current event, updates the state of its key, and emits any number of events. */
    @FunctionalInterface
    interface Handler<S> {
        void handle(S state) throws Exception;
    }

    Lookback lookback();

    /** The state of a key that has had no event. */
    S newState();

    /** Declares the columns, and returns what to do with each event. Checking a pipeline calls this too, so keep it cheap. */
    Handler<S> declare(Columns columns, Events events);

    /** Does costly work, such as loading a model: once in each worker, after {@link #declare} and before any event. */
    default void setUp() throws Exception {}
}
