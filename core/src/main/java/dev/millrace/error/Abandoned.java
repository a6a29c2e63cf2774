package dev.millrace.error;

/** Gives up on a part of a pipeline because of a mistake that has already been recorded. */
public final class Abandoned extends RuntimeException {
    public Abandoned() {
        super(null, null, false, false);
    }
}
