package dev.millrace.api;

/** The event that a stream is handling, and the way to emit others. */
public interface Events {
    /** The event's time, in nanoseconds since the epoch. */
    long nanos();

    /** Whether this is the last of the events that share its key, time and {@code order}. */
    boolean endsMessage();

    /**
     * Emits the columns that have been set since this event began, or since the last call. The new event has the key, time
     * and {@code order} of the current one, so it cannot be backdated.
     */
    void emit();
}
