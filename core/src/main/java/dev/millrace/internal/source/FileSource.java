package dev.millrace.internal.source;

import dev.millrace.internal.base.error.SourceText;
import dev.millrace.internal.base.files.UserPaths;
import dev.millrace.internal.duckdb.QueryException;
import dev.millrace.internal.exec.store.FileHashCache;
import dev.millrace.internal.plan.BindingScope;
import dev.millrace.internal.plan.PlannedTable;
import dev.millrace.internal.plan.PlanningContext;
import dev.millrace.internal.plan.RowOrder;
import dev.millrace.internal.plan.Schema;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The files that a table reads, from finding them to the parts that give their rows. */
public final class FileSource {
    /** The source's shape, the way to plan its rows, and how many there are. */
    public record Bound(
            Schema schema,
            Function<PlanningContext, PlannedTable> rows,
            RowCounts intake,
            List<Path> files,
            long rowBytes) {}

    private final ReadSpec spec;
    private final List<InputPattern> patterns;
    private final List<FoundFile> found;

    private FileSource(ReadSpec spec, List<InputPattern> patterns, List<FoundFile> found) {
        this.spec = spec;
        this.patterns = patterns;
        this.found = found;
    }

    /** Finds the files, by their names alone. */
    public static FileSource find(ReadSpec spec, Path base, BindingScope scope) {
        scope.mistakes().requireEach(spec.types(), declaration -> checkFormat(declaration, scope));
        List<InputPattern> patterns = scope.mistakes().requireEach(spec.paths(), path -> InputPattern.of(path, base));
        return new FileSource(spec, patterns, FoundFile.matching(patterns, spec, base, scope.mistakes()));
    }

    private void checkLayer(TableFile file) {
        if (spec.layer().isPresent() && file.format() != InputFormat.ZIPPED_SHAPEFILE) {
            throw spec.layer()
                    .get()
                    .mistake("'layer' picks a shapefile in a zip archive, which '"
                            + file.file().name() + "' is not. Remove it.");
        }
    }

    /** An option may be for only some of a table's files, but one that is for none is a mistake. */
    private static void checkUsed(ReadSpec spec, Collection<TableFile> found) {
        SourceText first = spec.paths().get(0);
        TextOptions text = spec.text();
        if (spec.encoding().isPresent() && found.stream().allMatch(file -> file.format() == InputFormat.PARQUET)) {
            throw spec.encoding().get().mistake("Parquet is always UTF-8, so it takes no 'encoding'. Remove it.");
        }
        if (text.needsDelimitedFile()
                && found.stream().noneMatch(file -> file.format().isDelimited())) {
            throw first.mistake("'delimiter', 'skip', 'quote' and 'escape' are for CSV and TSV, which '" + first
                    + "' is not. Remove them.");
        }
        if (text.decimal() != null
                && found.stream().noneMatch(file -> file.format().isText())) {
            throw first.mistake("'decimal' is for text files, which '" + first + "' is not. Remove it.");
        }
    }

    private static SourceText checkFormat(ReadSpec.Declaration declaration, BindingScope scope) {
        try {
            if (!declaration.conversion().format().isEmpty()) {
                scope.database().describe("SELECT " + declaration.conversion().parsed("''"));
            }
            return declaration.type();
        } catch (QueryException refused) {
            throw declaration.type().mistake(refused.getMessage() + ". Use strptime codes, as in date(%d/%m/%Y).");
        }
    }

    /** The pattern that reads a file, or would if it existed. */
    public Optional<SourceText> reading(Path file) {
        Path real = UserPaths.real(file);
        return patterns.stream()
                .filter(pattern -> pattern.covers(file))
                .map(InputPattern::source)
                .findFirst()
                .or(() -> found.stream()
                        .flatMap(input -> Stream.concat(Stream.of(input.path()), input.sidecars().values().stream()))
                        .filter(input -> UserPaths.real(input).startsWith(real))
                        .findFirst()
                        .map(input -> spec.paths().get(0)));
    }

    /** About how many bytes a row has on average. */
    private static long rowBytes(List<InputFile> files) {
        return files.stream().mapToLong(InputFile::plainBytes).sum()
                / Math.max(
                        1, files.stream().mapToLong(file -> file.facts().rows()).sum());
    }

    /**
     * Hashes and inspects the files. The rest of the binding, which is not safe to do side by side, is returned.
     *
     * @param isUsed whether the pipeline uses the column of a name. It is asked only when the rows are planned
     */
    public Function<BindingScope, Bound> inspect(
            PlanningContext planning, FileHashCache fingerprints, Predicate<String> isUsed) {
        List<TableFile> ready = TableFile.of(found, spec, planning, fingerprints);
        ready.forEach(this::checkLayer);
        checkUsed(spec, ready);
        List<FileInspection> inspections =
                ready.stream().map(file -> file.inspection(spec)).toList();
        List<FileFacts> facts = SharedUnits.settle(planning, inspections, InspectFiles.run(planning, inspections));
        WrittenColumns written = new WrittenColumns();
        List<InputFile> files = IntStream.range(0, ready.size())
                .mapToObj(i -> new InputFile(
                        ready.get(i).file(),
                        inspections.get(i) instanceof InspectText text ? text.file() : null,
                        ready.get(i).partitions(),
                        written.of(ready.get(i).file().path()),
                        facts.get(i),
                        ready.get(i).bytes()))
                .map(spec.columns()::applyTo)
                .toList();
        return scope -> {
            TableSchema schema = new TableSchema(files, spec, scope);
            Schema tableSchema = Schema.of(schema.columns(), RowOrder.SOURCE);
            spec.columns().entries().forEach(entry -> scope.mistakes().check(() -> tableSchema.column(entry.column())));
            return new Bound(
                    tableSchema,
                    later -> {
                        new MissingColumns(files, schema.columns(), spec.columns()).check(isUsed, later);
                        return new FileParts(schema, later).table(tableSchema, files);
                    },
                    RowCounts.of(files),
                    found.stream().map(file -> file.path().normalize()).toList(),
                    rowBytes(files));
        };
    }
}
