package dev.millrace.cli;

import dev.millrace.error.MillraceException;
import dev.millrace.run.Options;
import dev.millrace.run.Progress;
import dev.millrace.run.Runner;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** What every command takes. */
@SuppressWarnings("NullAway.Init") // picocli fills the fields
final class PipelineOptions {
    @Spec(Spec.Target.MIXEE)
    private CommandSpec command;

    @Parameters(index = "0", paramLabel = "PIPELINE", description = "The pipeline file.")
    private Path file;

    @Option(names = "--set", paramLabel = "NAME=VALUE", description = "Sets a parameter of the pipeline.")
    private Map<String, String> params = new HashMap<>();

    @Option(names = "--parallelism", paramLabel = "N", description = "How many tasks run at once. Default: the cores.")
    private int parallelism = Runtime.getRuntime().availableProcessors();

    @Option(
            names = "--block-rows",
            paramLabel = "N",
            description = "The rows that a task aims for. Default: ${DEFAULT-VALUE}.")
    private long blockRows = Options.DEFAULT_BLOCK_ROWS;

    @Option(
            names = "--work",
            paramLabel = "DIR",
            description = "Where work is cached. Default: .millrace beside the pipeline.")
    private @Nullable Path work;

    @Option(names = "--engine", paramLabel = "NAME", description = "What runs the tasks. This version has only: local.")
    private String engine = "local";

    Runner open(Progress progress) {
        if (!engine.equals("local")) {
            throw MillraceException.mistake(
                    "--engine " + engine + " is not supported by this version of Millrace, which has only: local.");
        }
        return new Runner(file, new Options(params, parallelism, blockRows, Optional.ofNullable(work)), progress);
    }

    PrintWriter out() {
        return command.commandLine().getOut();
    }

    PrintWriter err() {
        return command.commandLine().getErr();
    }
}
