package dev.millrace.internal.exec;

import java.io.Serializable;
import java.util.function.BiConsumer;

/** Runs tasks. It knows nothing of keys or the store: only the coordinator commits. */
public interface Engine extends AutoCloseable {
    /**
     * Runs a stage, and hands over each result with its task's index as it arrives. Several threads may call this at
     * once. After it has returned, or thrown the first failure, it hands over no more.
     */
    <R extends Serializable> void run(Stage<R> stage, BiConsumer<Integer, TimedResult<R>> onResult);

    /** The heap that a task can have if it runs alone. */
    long taskHeapBytes();

    /** Gives up the tasks that are waiting or running, whose stages then throw. */
    void cancel();

    /** Forgets a failure or a cancellation, so that another run can start. No stage may be running. */
    void reset();

    @Override
    void close();
}
