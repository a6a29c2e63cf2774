package dev.millrace.internal.exec;

import java.io.Serializable;

/**
 * A task that queries a server, so that its result cannot be known from its key. Every run repeats it and replaces the
 * stored result, which only commands that run no step read. Later tasks are keyed by what it wrote, so they are reused
 * if that is the same.
 */
public interface UncachedTask<R extends Serializable> extends Task<R> {
    /** Only the coordinator has the password. */
    @Override
    default boolean staysWithCoordinator() {
        return true;
    }
}
