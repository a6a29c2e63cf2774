package dev.millrace.result;

/** Receives progress events during a run. It is called from several threads. */
public interface Progress {
    Progress SILENT = new Progress() {};

    /**
     * A stage has been planned.
     *
     * @param cached how many of the stage's tasks need not run
     */
    default void stageStarted(String stage, int tasks, int cached) {}

    default void taskFinished(String stage) {}

    default void stageFinished(String stage) {}
}
