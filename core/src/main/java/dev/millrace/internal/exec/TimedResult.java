package dev.millrace.internal.exec;

import java.io.Serializable;
import java.util.function.Supplier;

/** A task's result, and how long the attempt that gave it took. */
public record TimedResult<R extends Serializable>(R result, long nanos) implements Serializable {
    public static <R extends Serializable> TimedResult<R> of(Supplier<R> attempt) {
        long start = System.nanoTime();
        R result = attempt.get();
        return new TimedResult<>(result, System.nanoTime() - start);
    }

    public <T extends Serializable> TimedResult<T> as(Class<T> type) {
        return new TimedResult<>(type.cast(result), nanos);
    }
}
