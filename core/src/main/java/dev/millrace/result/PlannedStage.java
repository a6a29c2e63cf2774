package dev.millrace.result;

/**
 * A stage, as far as it can be known without running anything.
 *
 * @param tasks 0 if they are not known yet
 * @param reason why some tasks would run, or which stage must run first; otherwise empty
 */
public record PlannedStage(String name, int tasks, int cached, Status status, String reason) {
    public enum Status {
        CACHED,
        /** It inspects inputs, which even a plan must do to know their columns. */
        RAN,
        WOULD_RUN,
        /** It reads from a database. The stages after it are planned as if the rows were those of the last run. */
        ALWAYS,
        UNKNOWN
    }

    /** Its status, in words. */
    public String described() {
        return switch (status) {
            case CACHED -> "cached";
            case RAN -> "ran now, to find the types of new or changed inputs";
            case WOULD_RUN -> "will run: " + reason;
            case ALWAYS -> "will run: a database is read every time";
            case UNKNOWN -> reason;
        };
    }
}
