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
import java.util.LinkedHashMap;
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
        RunOptions options =
                new RunOptions(Map.of(), OptionalLong.empty(), Optional.empty(), "local", engine, Storage.LOCAL);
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
        List<?> steps = List.of(Map.of("summarise", Map.of("holds", condition)));
        return run(steps, runner -> runner.preview(source.table(), 1).first().equals(List.of(List.of("true"))));
    }

    private <T> T run(List<?> steps, Function<PipelineRunner, T> command) {
        Map<String, Object> read = new LinkedHashMap<>(source.settings());
        read.put("path", source.path());
        read.put("columns", source.otherNames());
        read.put("types", source.types());
        YamlTree tree = yaml(Map.of("tables", Map.of(source.table(), Map.of("read", read, "steps", steps))));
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

    /** Converts nested maps, lists and strings. */
    private static YamlTree yaml(Object value) {
        if (value instanceof Map<?, ?> map) {
            return new YamlTree.Mapping(
                    Lists.map(map.entrySet(), pair -> new YamlTree.Pair(yaml(pair.getKey()), yaml(pair.getValue()))),
                    NOWHERE);
        }
        return value instanceof List<?> items
                ? new YamlTree.Sequence(Lists.map(items, DataProfiler::yaml), NOWHERE)
                : new YamlTree.Scalar(value.toString(), NOWHERE);
    }

    @Override
    public void close() {
        session.close();
    }
}
