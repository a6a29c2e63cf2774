package dev.millrace.run;

/**
 * A stage, as far as it can be known without running anything.
 *
 * @param tasks 0 if they are not known yet
 * @param reason why some tasks would run, or which stage must run first; empty if all are cached
 */
public record PlannedStage(String name, int tasks, int cached, String reason) {}
