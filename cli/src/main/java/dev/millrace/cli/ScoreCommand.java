package dev.millrace.cli;

import dev.millrace.error.MillraceException;
import dev.millrace.internal.base.error.SourceText;
import dev.millrace.internal.base.text.Words;
import dev.millrace.internal.score.ScoreRequest;
import dev.millrace.internal.session.PipelineRunner;
import dev.millrace.internal.session.ScoreRunner;
import dev.millrace.internal.sink.format.OutputFormats;
import dev.millrace.result.Progress;
import dev.millrace.result.SourceLocation;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.IModelTransformer;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "score",
        description = "Gives a training table's features and predictions for new rows. It fails if a source is stale.",
        modelTransformer = ScoreCommand.OutputHelp.class)
final class ScoreCommand extends PipelineSubcommand implements Runnable {
    @Parameters(index = "1", paramLabel = "TABLE", description = "The training table.")
    private String table = "";

    @Option(
            names = "--at",
            paramLabel = "TIME",
            description = "The rows' time, such as 2024-01-31T09:30:00Z. Default: their own, if they have one, or now.")
    private @Nullable String at;

    @Option(
            names = "--rows",
            paramLabel = "FILE",
            description = "The rows to score, with their keys and the columns that steps read. Default: every key.")
    private @Nullable String rows;

    @Option(names = "--output", paramLabel = "FILE")
    private @Nullable String output;

    @Option(names = "--format", paramLabel = "FORMAT", description = "One of csv, json and table. Default: csv.")
    private ShowCommand.@Nullable Format format;

    /** Describes {@code --output} from the registry of formats, which an annotation cannot read. */
    static final class OutputHelp implements IModelTransformer {
        @Override
        public CommandSpec transform(CommandSpec command) {
            OptionSpec output = command.findOption("--output");
            String description = "A " + OutputFormats.suffixes()
                    + " file to write, or a folder that ends in /. Default: standard output.";
            return command.remove(output)
                    .addOption(output.toBuilder().description(description).build());
        }
    }

    @Override
    public void run() {
        checkFormat();
        ScoreRequest request = new ScoreRequest(
                option("score", table),
                Optional.ofNullable(at).map(instant -> option("--at", instant)),
                rows == null ? new ScoreRequest.EveryKey() : new ScoreRequest.InFiles(option("--rows", rows)));
        try (PipelineRunner runner = open(Progress.SILENT)) {
            ScoreRunner scores = runner.score(
                    request, note -> err().println(Words.printable(note.table() + ": " + note.sentence())));
            if (output != null) {
                long written =
                        scores.write(option("--output", output), Path.of("").toAbsolutePath());
                err().println(Words.printable(table + ": " + Words.count(written, "row") + " written to " + output));
            } else if (format == ShowCommand.Format.TABLE) {
                out().print(scores.preview());
            } else if (format == ShowCommand.Format.JSON) {
                scores.show(true, new ShowCommand.AsJson(out()));
            } else {
                scores.show(false, new ShowCommand.AsCsv(out()));
            }
        }
    }

    private void checkFormat() {
        if (output == null || format == null) {
            return;
        }
        String name = output.toLowerCase(Locale.ROOT);
        boolean agrees = format == ShowCommand.Format.CSV
                ? name.endsWith(".csv") || name.endsWith(".csv.gz")
                : format == ShowCommand.Format.JSON && name.endsWith(".jsonl");
        if (!agrees) {
            throw MillraceException.mistake(
                    "the suffix of --output picks its format, and --format asks for another. Leave --format out.");
        }
    }

    private static SourceText option(String name, String value) {
        return new SourceText(value, new SourceLocation(name, 0, 0));
    }
}
