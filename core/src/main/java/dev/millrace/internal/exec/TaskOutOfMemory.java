package dev.millrace.internal.exec;

import dev.millrace.error.MillraceException;

/** A task did not fit in the heap, or in its database. */
public final class TaskOutOfMemory extends RuntimeException {
    TaskOutOfMemory(String stage) {
        super(
                stage
                        + " does not fit in memory. Raise --memory or lower --block-rows, and run again; finished work is kept.",
                null,
                false,
                false);
    }

    MillraceException asFailure() {
        return MillraceException.failure(String.valueOf(getMessage()));
    }
}
