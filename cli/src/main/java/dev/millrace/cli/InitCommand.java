package dev.millrace.cli;

import dev.millrace.error.MillraceException;
import dev.millrace.internal.base.files.DurableFiles;
import dev.millrace.internal.base.files.UserPaths;
import dev.millrace.internal.base.text.Words;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(name = "init", description = "Writes a starter pipeline for a data file.")
@SuppressWarnings("NullAway.Init") // picocli fills the fields
final class InitCommand implements Runnable {
    /** Only the launcher knows where Millrace is installed. */
    private static final String SCHEMA_PROPERTY = "millrace.schema";

    @Spec
    private CommandSpec command;

    @Parameters(index = "0", paramLabel = "FILE", description = "A data file, a folder, or a glob in quotes.")
    private Path data;

    @Option(
            names = "--output",
            paramLabel = "PIPELINE",
            description = "The file to write, which must not exist. Default: pipeline.yaml.")
    private Path output = Path.of("pipeline.yaml");

    @Option(names = "--type", paramLabel = "COLUMN=TYPE", description = "Declares the type of a column.")
    private Map<String, String> types = new LinkedHashMap<>();

    @Option(
            names = "--column",
            paramLabel = "COLUMN=OTHER",
            description = "What else a file may call a column. With nothing after the =, it has no other name.")
    private List<String> columns = new ArrayList<>();

    @Option(names = "--format", paramLabel = "FORMAT", description = "That of the files, whatever their suffix.")
    private @Nullable String format;

    @Option(names = "--delimiter", paramLabel = "CHARACTER", description = "What separates the cells, or 'tab'.")
    private @Nullable String delimiter;

    @Option(names = "--decimal", paramLabel = "MARK", description = "The decimal mark: a point or a comma.")
    private @Nullable String decimal;

    @Option(names = "--skip", paramLabel = "N", description = "The lines above the header.")
    private @Nullable String skip;

    @Option(names = "--quote", paramLabel = "KIND", description = "One of double and none. Default: double.")
    private @Nullable String quote;

    @Option(names = "--escape", paramLabel = "KIND", description = "One of double and backslash. Default: double.")
    private @Nullable String escape;

    @Option(names = "--encoding", paramLabel = "NAME", description = "Such as windows-1252. Default: UTF-8.")
    private @Nullable String encoding;

    @Option(names = "--bad-rows", paramLabel = "POLICY", description = "One of fail and reject. Default: fail.")
    private @Nullable String badRows;

    @Option(
            names = "--first-year",
            paramLabel = "YEAR",
            description = "The first of the hundred years that %%y stands for.")
    private @Nullable String firstYear;

    @Mixin
    private MemoryOption memory;

    @Override
    public void run() {
        if (Files.exists(output, LinkOption.NOFOLLOW_LINKS)) {
            throw MillraceException.mistake(output + " exists already. Remove it, or name another file with --output.");
        }
        Path folder = UserPaths.real(DurableFiles.parent(output.toAbsolutePath()));
        if (!Files.isDirectory(folder)) {
            throw MillraceException.mistake("there is no folder " + folder + " for --output. Make it first.");
        }
        InitInput source = new InitInput(pathFrom(folder), settings(), otherNames(), types);
        GuessedColumnRoles roles =
                GuessedColumnRoles.of(source, folder.resolve(DurableFiles.name(output)), memory.bytes());
        Optional<Path> schema =
                Optional.ofNullable(System.getProperty(SCHEMA_PROPERTY)).map(Path::of);
        try {
            Files.writeString(output, new StarterPipeline(source, roles).text(schema), StandardOpenOption.CREATE_NEW);
        } catch (IOException e) {
            throw MillraceException.cannot("write " + output, e);
        }
        String word = output.toString().matches("[\\w./-]+")
                ? output.toString()
                : "'" + output.toString().replace("'", "'\\''") + "'";
        String size = Words.count(roles.rows(), "row") + " of "
                + Words.count(roles.columns().size(), "column");
        PrintWriter err = command.commandLine().getErr();
        err.printf("Wrote %s, for %s. Next:%n", output, size);
        err.printf("  millrace show %s %s%n  millrace run %1$s%n", word, source.table());
    }

    /** An absolute path stays so, unless it leads into the pipeline's folder. A link to a file keeps its own name. */
    private String pathFrom(Path folder) {
        Path absolute = data.toAbsolutePath();
        Path real = Files.isDirectory(absolute)
                ? UserPaths.real(absolute)
                : UserPaths.real(DurableFiles.parent(absolute)).resolve(DurableFiles.name(absolute));
        if (folder.startsWith(real)) {
            throw MillraceException.mistake("'" + data + "' would hold the pipeline and its outputs too."
                    + " Name its files with a glob in quotes, or put the pipeline elsewhere with --output.");
        }
        return (data.isAbsolute() && !real.startsWith(folder) ? data : folder.relativize(real)).toString();
    }

    private Map<String, List<String>> otherNames() {
        Map<String, List<String>> names = new LinkedHashMap<>();
        for (String option : columns) {
            String[] sides = option.split("=", 2);
            if (sides.length < 2) {
                throw MillraceException.mistake("--column takes COLUMN=OTHER or COLUMN=, not '" + option + "'.");
            }
            List<String> others = names.computeIfAbsent(sides[0], unused -> new ArrayList<>());
            if (!sides[1].isEmpty()) {
                others.add(sides[1]);
            }
        }
        return names;
    }

    private Map<String, String> settings() {
        Map<String, String> settings = new LinkedHashMap<>();
        Optional.ofNullable(format).ifPresent(value -> settings.put("format", value));
        Optional.ofNullable(delimiter).ifPresent(value -> settings.put("delimiter", value));
        Optional.ofNullable(decimal).ifPresent(value -> settings.put("decimal", value));
        Optional.ofNullable(skip).ifPresent(value -> settings.put("skip", value));
        Optional.ofNullable(quote).ifPresent(value -> settings.put("quote", value));
        Optional.ofNullable(escape).ifPresent(value -> settings.put("escape", value));
        Optional.ofNullable(firstYear).ifPresent(value -> settings.put("first_year", value));
        Optional.ofNullable(encoding).ifPresent(value -> settings.put("encoding", value));
        Optional.ofNullable(badRows).ifPresent(value -> settings.put("bad_rows", value));
        return settings;
    }
}
