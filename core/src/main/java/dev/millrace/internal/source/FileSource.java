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
import dev.millrace.internal.source.table.ReadRules;
import dev.millrace.internal.source.text.TextOptions;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.SqlType;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** The files that a table reads, from finding them to the parts that give their rows. */
public record FileSource(ReadSpec spec, List<InputPattern> patterns, List<MatchedFile> matches) {
    /** The source's schema, the function that plans its rows, and how many there are. */
    public record Bound(
            Schema schema,
            Function<PlanningContext, PlannedTable> rows,
            RowCounts counts,
            List<Path> files,
            boolean windsClockwise,
            long rowBytes,
            long binaryBytes,
            Supplier<ReadRules> rules) {
        /** About how long a row is that holds a column. Shapes and blobs, which make up {@code binaryBytes}, count only for themselves. */
        public long bytesWith(String column) {
            List<Column> binary = Lists.filter(
                    schema.columns(),
                    own -> own.type().isGeometry() || own.type().equals(SqlType.BLOB));
            return binary.isEmpty() || Column.find(binary, column).isPresent() ? rowBytes : rowBytes - binaryBytes;
        }
    }

    /** Finds the files, by their names alone. */
    public static FileSource find(ReadSpec spec, Path base, BindingScope scope) {
        scope.mistakes().requireEach(spec.types(), declaration -> checkFormat(declaration, scope));
        List<InputPattern> patterns = scope.mistakes().requireEach(spec.paths(), path -> InputPattern.of(path, base));
        return new FileSource(spec, patterns, MatchedFile.matching(patterns, spec, base, scope.mistakes()));
    }

    /** An option other than the layer may be for only some of a table's files, but one that is for none is a mistake. */
    private void checkOptions(List<FileInspection> files) {
        for (FileInspection file : files) {
            if (spec.layer().isPresent() && !file.format().takes(Option.LAYER)) {
                SourceText layer = spec.layer().get();
                throw layer.mistake("'layer' is for a GeoPackage or a zip archive of shapefiles, which '" + file.name()
                        + "' is not. Remove it.");
            }
        }
        Predicate<Option> isUnused =
                option -> files.stream().noneMatch(file -> file.format().takes(option));
        SourceText first = spec.paths().get(0);
        TextOptions text = spec.text();
        if (spec.encoding().isPresent() && isUnused.test(Option.ENCODING)) {
            throw spec.encoding()
                    .get()
                    .mistake(
                            "Parquet, workbooks and GeoPackage are always Unicode, so they take no 'encoding'. Remove it.");
        }
        if (text.needsDelimitedFile() && isUnused.test(Option.DIALECT)) {
            throw first.mistake("'delimiter', 'quote' and 'escape' are for CSV and TSV, which '" + first
                    + "' is not. Remove them.");
        }
        if (text.skip() != null && isUnused.test(Option.SKIP)) {
            throw first.mistake("'skip' is for CSV, TSV and workbooks, which '" + first + "' is not. Remove it.");
        }
        if (spec.sheet().isPresent() && isUnused.test(Option.SHEET)) {
            throw spec.sheet().get().mistake("'sheet' is for workbooks, which '" + first + "' is not. Remove it.");
        }
        if (text.decimal() != null && isUnused.test(Option.DECIMAL)) {
            throw first.mistake("'decimal' is for text files, which '" + first + "' is not. Remove it.");
        }
    }

    private static SourceText checkFormat(ReadSpec.Declaration declaration, BindingScope scope) {
        try {
            if (!declaration.conversion().format().isEmpty()) {
                scope.database()
                        .describe("SELECT " + declaration.conversion().format().parsed("''"));
            }
            return declaration.type();
        } catch (QueryException refused) {
            throw declaration.type().mistake(refused.getMessage() + ". Use strptime codes, as in date(%d/%m/%Y).");
        }
    }

    /** Whether any of the files may be CSV or TSV, by its name. */
    public boolean mayBeDelimited() {
        return matches.stream()
                .anyMatch(file -> spec.formatOf(file.path().toString())
                        .map(format -> format.takes(Option.DIALECT))
                        .orElse(true));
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
    private static long perRow(List<InspectedFile> files, ToLongFunction<InspectedFile> bytes) {
        long rows = files.stream().mapToLong(InspectedFile::rows).sum();
        return files.stream().mapToLong(bytes).sum() / Math.max(1, rows);
    }

    /**
     * Hashes and inspects the files. It returns the rest of the binding, which must not run in parallel.
     *
     * @param isUsed whether the pipeline uses the column of a name. It is asked only when the rows are planned
     */
    public Function<BindingScope, Bound> inspect(
            PlanningContext planning, FileHashCache hashes, Predicate<String> isUsed) {
        return inspect(planning, hashes, isUsed, /* needsDeclared= */ true);
    }

    /** The same. Unless {@code needsDeclared}, the files may lack a column that has a declared type or other names. */
    public Function<BindingScope, Bound> inspect(
            PlanningContext planning, FileHashCache hashes, Predicate<String> isUsed, boolean needsDeclared) {
        List<ResolvedFile> resolved = ResolvedFile.of(matches, spec, planning, hashes);
        List<FileInspection> inspections = Lists.map(resolved, ResolvedFile::inspection);
        List<InputFormat> formats = Lists.distinct(Lists.map(inspections, FileInspection::format));
        checkOptions(inspections);
        List<FileMetadata> metadata = InspectFiles.run(planning, inspections);
        for (InputFormat format : formats) {
            metadata = format.reconcile(planning, inspections, metadata);
        }
        List<InspectedFile> files = inspected(resolved, metadata);
        return scope -> bind(files, isUsed, needsDeclared, scope);
    }

    private Bound bind(List<InspectedFile> files, Predicate<String> isUsed, boolean needsDeclared, BindingScope scope) {
        FileTable table = new FileTable(files, spec.options(), scope);
        Schema schema = table.schema();
        if (needsDeclared) {
            spec.types().forEach(declared -> scope.mistakes().check(() -> schema.column(declared.column())));
            spec.columns().entries().forEach(entry -> scope.mistakes().check(() -> schema.column(entry.column())));
        }
        Function<PlanningContext, PlannedTable> rows = planning -> {
            new MissingColumns(files, schema.columns(), spec.columns()).check(isUsed, planning);
            return table.plan(planning);
        };
        List<Path> paths = Lists.map(matches, file -> file.path().normalize());
        boolean windsClockwise =
                files.stream().anyMatch(file -> file.inspection().format().windsClockwise());
        return new Bound(
                schema,
                rows,
                RowCounts.of(files),
                paths,
                windsClockwise,
                perRow(files, InspectedFile::plainBytes),
                perRow(files, InspectedFile::binaryBytes),
                () -> table.rules(spec.columns(), isUsed));
    }

    private List<InspectedFile> inspected(List<ResolvedFile> files, List<FileMetadata> metadata) {
        OutputFolderColumns outputs = new OutputFolderColumns();
        return Lists.zip(files, metadata, (file, found) -> {
            List<Column> written = outputs.of(file.inspection().file().path());
            return spec.columns().applyTo(new InspectedFile(file.inspection(), file.partitions(), written, found));
        });
    }
}
