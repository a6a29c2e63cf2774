package dev.millrace.internal.exec;

import dev.millrace.error.MillraceException;

/** A task did not fit in the heap, or in its database. */
public final class TaskOutOfMemory extends RuntimeException {
    private static final String REMEDY = "Raise --memory or lower --block-rows, and run again; finished work is kept.";

    TaskOutOfMemory(String stage) {
        super(stage + " does not fit in memory. " + REMEDY, null, false, false);
    }

    MillraceException asFailure() {
        return MillraceException.failure(String.valueOf(getMessage()));
    }
}
