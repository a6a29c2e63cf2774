package dev.millrace.internal.source;

import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.base.error.SourceText;
import dev.millrace.internal.base.files.UserPaths;
import dev.millrace.internal.duckdb.QueryException;
import dev.millrace.internal.exec.store.FileHashCache;
import dev.millrace.internal.plan.BindingScope;
import dev.millrace.internal.plan.PlannedTable;
import dev.millrace.internal.plan.PlanningContext;
import dev.millrace.internal.plan.Schema;
import dev.millrace.internal.source.format.FileInspection;
import dev.millrace.internal.source.format.FileMetadata;
import dev.millrace.internal.source.format.InputFormat;
import dev.millrace.internal.source.format.InputFormat.Option;
import dev.millrace.internal.source.format.InspectFiles;
import dev.millrace.internal.source.table.FileTable;
import dev.millrace.internal.source.table.InspectedFile;
import dev.millrace.internal.source.table.MissingColumns;
import dev.millrace.internal.source.table.OutputFolderColumns;
import dev.millrace.internal.source.text.TextOptions;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The files that a table reads, from finding them to the parts that give their rows. */
public final class FileSource {
    /** The source's schema, the function that plans its rows, and how many there are. */
    public record Bound(
            Schema schema,
            Function<PlanningContext, PlannedTable> rows,
            RowCounts counts,
            List<Path> files,
            boolean windsClockwise,
            long rowBytes) {}

    private final ReadSpec spec;
    private final List<InputPattern> patterns;
    private final List<MatchedFile> matches;

    private FileSource(ReadSpec spec, List<InputPattern> patterns, List<MatchedFile> matches) {
        this.spec = spec;
        this.patterns = patterns;
        this.matches = matches;
    }

    /** Finds the files, by their names alone. */
    public static FileSource find(ReadSpec spec, Path base, BindingScope scope) {
        scope.mistakes().requireEach(spec.types(), declaration -> checkFormat(declaration, scope));
        List<InputPattern> patterns = scope.mistakes().requireEach(spec.paths(), path -> InputPattern.of(path, base));
        return new FileSource(spec, patterns, MatchedFile.matching(patterns, spec, base, scope.mistakes()));
    }

    private void checkLayer(FileInspection file) {
        if (spec.layer().isPresent() && !file.format().takes(Option.LAYER)) {
            throw spec.layer()
                    .get()
                    .mistake("'layer' picks a shapefile in a zip archive, which '"
                            + file.file().name() + "' is not. Remove it.");
        }
    }

    /** An option may be for only some of a table's files, but one that is for none is a mistake. */
    private void checkOptions(List<InputFormat> formats) {
        Predicate<Option> isUnused = option -> formats.stream().noneMatch(format -> format.takes(option));
        SourceText first = spec.paths().get(0);
        TextOptions text = spec.text();
        if (spec.encoding().isPresent() && isUnused.test(Option.ENCODING)) {
            throw spec.encoding().get().mistake("Parquet is always UTF-8, so it takes no 'encoding'. Remove it.");
        }
        if (text.needsDelimitedFile() && isUnused.test(Option.DIALECT)) {
            throw first.mistake("'delimiter', 'skip', 'quote' and 'escape' are for CSV and TSV, which '" + first
                    + "' is not. Remove them.");
        }
        if (text.decimal() != null && isUnused.test(Option.DECIMAL)) {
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
                .or(() -> matches.stream()
                        .flatMap(input -> Stream.concat(Stream.of(input.path()), input.sidecars().values().stream()))
                        .filter(input -> UserPaths.real(input).startsWith(real))
                        .findFirst()
                        .map(input -> spec.paths().get(0)));
    }

    /** About how many bytes a row has on average. */
    private static long rowBytes(List<InspectedFile> files) {
        return files.stream().mapToLong(InspectedFile::plainBytes).sum()
                / Math.max(
                        1,
                        files.stream().mapToLong(file -> file.metadata().rows()).sum());
    }

    /**
     * Hashes and inspects the files. It returns the rest of the binding, which must not run in parallel.
     *
     * @param isUsed whether the pipeline uses the column of a name. It is asked only when the rows are planned
     */
    public Function<BindingScope, Bound> inspect(
            PlanningContext planning, FileHashCache hashes, Predicate<String> isUsed) {
        List<ResolvedFile> resolved = ResolvedFile.of(matches, spec, planning, hashes);
        List<FileInspection> inspections = Lists.map(resolved, ResolvedFile::inspection);
        List<InputFormat> formats =
                inspections.stream().map(FileInspection::format).distinct().toList();
        inspections.forEach(this::checkLayer);
        checkOptions(formats);
        List<FileMetadata> metadata = InspectFiles.run(planning, inspections);
        for (InputFormat format : formats) {
            metadata = format.reconcile(planning, inspections, metadata);
        }
        List<InspectedFile> files = inspected(resolved, metadata);
        return scope -> {
            FileTable table = new FileTable(files, spec.options(), scope);
            Schema tableSchema = table.schema();
            spec.types().forEach(declared -> scope.mistakes().check(() -> tableSchema.column(declared.column())));
            spec.columns().entries().forEach(entry -> scope.mistakes().check(() -> tableSchema.column(entry.column())));
            return new Bound(
                    tableSchema,
                    rowPlanning -> {
                        new MissingColumns(files, tableSchema.columns(), spec.columns()).check(isUsed, rowPlanning);
                        return table.plan(rowPlanning);
                    },
                    RowCounts.of(files),
                    Lists.map(matches, file -> file.path().normalize()),
                    formats.stream().anyMatch(InputFormat::windsClockwise),
                    rowBytes(files));
        };
    }

    private List<InspectedFile> inspected(List<ResolvedFile> files, List<FileMetadata> metadata) {
        OutputFolderColumns written = new OutputFolderColumns();
        return IntStream.range(0, files.size())
                .mapToObj(i -> new InspectedFile(
                        files.get(i).inspection(),
                        files.get(i).partitions(),
                        written.of(files.get(i).inspection().file().path()),
                        metadata.get(i)))
                .map(spec.columns()::applyTo)
                .toList();
    }
}
