package dev.millrace.plan;

/** Ends a branch of a plan: what follows depends on a stage that has not run. */
public final class Unresolved extends RuntimeException {
    private final String stage;

    public Unresolved(String stage) {
        super(stage, null, false, false);
        this.stage = stage;
    }

    public String stage() {
        return stage;
    }
}
