package dev.millrace.internal.udf;

import dev.millrace.api.Events;

/** What a {@link StreamRunner} also offers to a built-in stream, so that it can put late events in their place. */
public interface PositionedEvents extends Events {
    /** The position of the current event. */
    EventPosition position();

    /**
     * Emits an event with another time and {@code order}, and with the current event's {@code known_at}.
     *
     * @param position that of the current event, or of a newer one that arrived before it
     */
    void emitAt(EventPosition position);
}
