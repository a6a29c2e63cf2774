package dev.millrace.internal.exec;

import java.io.Serializable;

/**
 * A task that asks a server, whose answer no key can foretell. Every run does it again, and its result takes the place of the
 * last, which only commands that run no step use. The tasks after it are keyed by what it wrote, so they are reused if that is the same.
 */
public interface UncachedTask<R extends Serializable> extends Task<R> {
    /** Only the coordinator has the password. */
    @Override
    default boolean staysWithCoordinator() {
        return true;
    }
}
