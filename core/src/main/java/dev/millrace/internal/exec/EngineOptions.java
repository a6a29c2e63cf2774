package dev.millrace.internal.exec;

import dev.millrace.error.MillraceException;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;

/**
 * What the user asks of an engine.
 *
 * @param parallelism the most tasks at once; by default one for each core
 * @param memoryBytes the limit of each whole process
 * @param master where a cluster is
 * @param taskTimeout how long a task may run before it is taken for hung
 */
public record EngineOptions(
        OptionalInt parallelism, OptionalLong memoryBytes, Optional<String> master, Optional<Duration> taskTimeout) {
    private static final int MAX_PARALLELISM = 100_000;

    public EngineOptions {
        int tasks = parallelism.orElse(1);
        if (tasks < 1 || tasks > MAX_PARALLELISM) {
            throw MillraceException.mistake(
                    "--parallelism must be from 1 to " + MAX_PARALLELISM + ", not " + tasks + ".");
        }
    }
}
