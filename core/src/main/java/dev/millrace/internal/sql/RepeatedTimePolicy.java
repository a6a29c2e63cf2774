package dev.millrace.internal.sql;

/** What becomes of a local time that a clock change repeats, as {@code repeated_times} says. */
public enum RepeatedTimePolicy {
    FAIL,
    EARLIER,
    LATER;

    public static final String REMEDY =
            "Say which is meant with 'repeated_times: earlier' or 'repeated_times: later' at the top of the pipeline";
}
