package dev.millrace.internal.plan;

import dev.millrace.internal.exec.Stage;
import java.io.Serializable;
import java.util.List;

/** Gives the results of stages: by running them, or for a plan only by looking in the store. */
public interface StageRunner {
    /** The result of each task, in order. Several threads may call this at once. */
    <R extends Serializable> List<R> run(Stage<R> stage);

    /** Notes that the stages under a label cannot be known until another has run. */
    default void defer(String label, StageNotRun cause) {}

    /** Gives up all work, because the run has failed. */
    default void cancel() {}
}
