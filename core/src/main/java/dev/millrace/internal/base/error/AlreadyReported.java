package dev.millrace.internal.base.error;

/** Gives up on a part of a pipeline because of a mistake that has already been recorded. */
public final class AlreadyReported extends RuntimeException {
    public AlreadyReported() {
        super(null, null, false, false);
    }
}
