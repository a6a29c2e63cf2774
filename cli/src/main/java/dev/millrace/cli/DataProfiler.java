package dev.millrace.cli;

import dev.millrace.error.MillraceException;
import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.base.error.Diagnostics;
import dev.millrace.internal.base.files.Storage;
import dev.millrace.internal.base.yaml.YamlTree;
import dev.millrace.internal.exec.EngineOptions;
import dev.millrace.internal.pipeline.PipelineFile;
import dev.millrace.internal.session.PipelineRunner;
import dev.millrace.internal.session.RunOptions;
import dev.millrace.internal.session.Session;
import dev.millrace.internal.sql.Column;
import dev.millrace.result.Progress;
import dev.millrace.result.SourceLocation;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.function.Function;

/** Profiles the input of {@code init} by running small pipelines in a temporary work folder. */
final class DataProfiler implements AutoCloseable {
    /** These pipelines have no file that a message could point into. */
    private static final SourceLocation NOWHERE = new SourceLocation("millrace init", 0, 0);

    private final InitInput source;
    private final Path pipeline;
    private final Session session;

    /** @param pipeline the absolute path that stands in for a pipeline file */
    DataProfiler(InitInput source, Path pipeline, OptionalLong memoryBytes) {
        this.source = source;
        this.pipeline = pipeline;
        EngineOptions engine = new EngineOptions(OptionalInt.empty(), memoryBytes, Optional.empty(), Optional.empty());
        RunOptions options = new RunOptions(Map.of(), OptionalLong.empty(), Optional.empty(), "local", engine, Storage.LOCAL);
this.session = new Session(options, pipeline, Progress.SILENT);
}

    List<Column> columns() {
        return run(List.of(), runner -> runner.columns(source.table()));
    }

    long rows() {
        return run(List.of(), runner -> runner.preview(source.table(), 0).rows());
    }

    /** The first column for which a condition on aggregates of all the rows is true. */
    Optional<Column> first(List<Column> candidates, Function<Column, String> condition) {
        return candidates.stream()
                .filter(column -> holds(condition.apply(column)))
                .findFirst();
    }

    private boolean holds(String condition) {
        List<YamlTree> steps = List.of(map(pair("summarise", map(pair("holds", text(condition))))));
        return run(steps, runner -> runner.preview(source.table(), 1).first().equals(List.of(List.of("true"))));
    }

    private <T> T run(List<YamlTree> steps, Function<PipelineRunner, T> command) {
        List<YamlTree.Pair> read = new ArrayList<>(pairs(source.settings()));
        read.add(pair("path", text(source.path())));
        List<YamlTree.Pair> otherNames = Lists.map(
                source.otherNames().entrySet(),
                column -> pair(
                        column.getKey(),
                        new YamlTree.Sequence(
                                column.getValue().stream()
                                        .<YamlTree>map(DataProfiler::text)
                                        .toList(),
                                NOWHERE)));
        read.add(pair("columns", new YamlTree.Mapping(otherNames, NOWHERE)));
        read.add(pair("types", new YamlTree.Mapping(pairs(source.types()), NOWHERE)));
        YamlTree table = map(
                pair("read", new YamlTree.Mapping(read, NOWHERE)),
                pair("steps", new YamlTree.Sequence(steps, NOWHERE)));
        YamlTree tree = map(pair("tables", map(pair(source.table(), table))));
        Diagnostics mistakes = new Diagnostics();
        try {
            return session.run(PipelineFile.read(tree, pipeline, mistakes), mistakes, command);
        } catch (MillraceException fault) {
            throw forTheCommandLine(fault);
        }
    }

    private static MillraceException forTheCommandLine(MillraceException fault) {
        String message = String.valueOf(fault.getMessage()).replace(NOWHERE + ": ", "");
        return fault.kind() == MillraceException.Kind.MISTAKE
                ? MillraceException.mistake(message)
                : MillraceException.failure(message
                        + "\nno pipeline was written. For settings of 'read', init takes --type COLUMN=TYPE, --delimiter,"
                        + " --decimal, --skip, --encoding and --bad-rows.");
    }

    private static List<YamlTree.Pair> pairs(Map<String, String> values) {
        return Lists.map(values.entrySet(), entry -> pair(entry.getKey(), text(entry.getValue())));
    }

    private static YamlTree map(YamlTree.Pair... pairs) {
        return new YamlTree.Mapping(List.of(pairs), NOWHERE);
    }

    private static YamlTree.Pair pair(String key, YamlTree value) {
        return new YamlTree.Pair(text(key), value);
    }

    private static YamlTree text(String value) {
        return new YamlTree.Scalar(value, NOWHERE);
    }

    @Override
    public void close() {
        session.close();
    }
}
