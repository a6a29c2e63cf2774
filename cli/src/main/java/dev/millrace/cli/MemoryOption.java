package dev.millrace.cli;

import dev.millrace.internal.exec.MemoryBudget;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The option {@code --memory}, which the launcher reads too. */
final class MemoryOption {
    @Option(
            names = "--memory",
            paramLabel = "SIZE",
            description = "The limit for the whole process, such as 4g. Default: 60%% of the machine or container.")
    private @Nullable String size;

    OptionalLong bytes() {
        return size == null ? OptionalLong.empty() : OptionalLong.of(MemoryBudget.parse(size));
    }
}
