package dev.millrace.internal.plan;

/** Thrown while only planning, to end a branch that depends on a stage that has not run. */
public final class StageNotRun extends RuntimeException {
    private final String stage;

    public StageNotRun(String stage) {
        super(stage, null, false, false);
        this.stage = stage;
    }

    public String stage() {
        return stage;
    }
}
