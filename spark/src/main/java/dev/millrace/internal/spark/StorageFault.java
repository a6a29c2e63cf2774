package dev.millrace.internal.spark;

import java.util.Optional;
import java.util.regex.Pattern;

/** Fails a task attempt because of a disk or storage error, so that Spark retries it. */
final class StorageFault extends RuntimeException {
    private static final Pattern QUOTED = Pattern.compile(Pattern.quote(StorageFault.class.getName() + ": ") + "(.*)");

    StorageFault(String message) {
        super(message, null, false, false);
    }

    /** The message of the fault on which Spark gave up a job. When no executor is left to try, Spark keeps only its text. */
    static Optional<String> behind(Throwable jobFailure) {
        return QUOTED.matcher(String.valueOf(jobFailure.getMessage()))
                .results()
                .findFirst()
                .map(found -> found.group(1));
    }
}
