package dev.millrace.internal.base.error;

/** Aborts the binding of part of a pipeline, because of a mistake that {@link Diagnostics} already holds. */
public final class AlreadyReported extends RuntimeException {
    public AlreadyReported() {
        super(null, null, false, false);
    }
}
