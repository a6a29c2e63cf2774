package dev.millrace.internal.source;

import com.google.gson.JsonParseException;
import dev.millrace.error.MillraceException;
import dev.millrace.internal.base.files.ParquetFooter;
import dev.millrace.internal.base.files.ParquetLeaf;
import dev.millrace.internal.base.files.ParquetSupport;
import dev.millrace.internal.duckdb.QueryException;
import dev.millrace.internal.duckdb.TextRow;
import dev.millrace.internal.exec.CopyOptions;
import dev.millrace.internal.exec.TaskContext;
import dev.millrace.internal.source.values.ValueForm;
import dev.millrace.internal.source.values.ValueFormat;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.DataFile;
import dev.millrace.internal.sql.FileRows;
import dev.millrace.internal.sql.Query;
import dev.millrace.internal.sql.Sql;
import dev.millrace.internal.sql.SqlType;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads the footer of a Parquet file, and checks any columns whose type is declared. A file of shapes is first copied to one.
 *
 * @param layer how to read it, if it is a shapefile or GeoJSON
 */
record InspectParquet(
        DataFile file,
        InputFormat format,
        @Nullable LayerOptions layer,
        Map<String, StrictCast> declared,
        CellSql cells,
        boolean reject,
        long weight)
        implements FileInspection {
    private static final int MAX_DECIMAL_DIGITS = 38;

    @Override
    public FileFacts run(TaskContext context) {
        DataFile copy = layer == null
                ? null
                : new LayerToParquet(context, file.name(), cells, reject)
                        .copy(layer.open(context.local(file), format), declared.keySet());
        try {
            Map<Integer, Integer> forms = Map.of();
            if (copy == null) {
                ParquetFooter footer = ParquetFooter.of(file.path());
                // Asking DuckDB would be most of the cost of a small file, and a table's files mostly declare the same.
                List<Column> described = List.of(context.once(
                        footer.declarations(),
                        Column[].class,
                        () -> columns(context, file).toArray(Column[]::new)));
                List<List<ParquetLeaf>> leaves = footer.columns();
                checkDecimals(described, leaves);
                ParquetTimestamps timestamps = new ParquetTimestamps(file, described, leaves);
                forms = timestamps.int96Forms(context);
                ParquetScan scan = timestamps.scan(forms);
                List<Column> columns = corrected(context, described, scan);
                copy = new GeoParquet(context, file, footer, columns, scan)
                        .copy(reject)
                        .orElse(null);
                if (copy == null) {
                    return facts(context, columns, forms, footer, scan, null);
                }
            }
            List<Column> columns = columns(context, copy).stream()
                    .filter(column -> !column.equals(LayerToParquet.FAULT))
                    .toList();
            return facts(context, columns, forms, ParquetFooter.of(copy.path()), ParquetScan.plain(columns), copy);
        } catch (QueryException | IOException | JsonParseException fault) {
            if (fault instanceof QueryException failed && failed.isOutOfMemory()) {
                throw failed;
            }
            throw MillraceException.failure(ParquetSupport.refusal(file.path(), file.name())
                    .orElse(file.name() + " cannot be read as Parquet: " + fault.getMessage()
                            + ". Check that it is complete."));
        }
    }

    /** DuckDB gives a decimal that is wider than its own as a double, which the user must ask for. */
    private void checkDecimals(List<Column> columns, List<List<ParquetLeaf>> leaves) {
        for (int i = 0; i < leaves.size(); i++) {
            int digits = leaves.get(i).stream()
                    .mapToInt(ParquetLeaf::precision)
                    .max()
                    .orElse(0);
            if (digits <= MAX_DECIMAL_DIGITS) {
                continue;
            }
            Column column = columns.get(i);
            boolean isPlain = column.type().equals(SqlType.DOUBLE);
            StrictCast conversion = declared.get(Sql.fold(column.name().strip()));
            if (!isPlain || conversion == null || !conversion.isMetBy(SqlType.DOUBLE)) {
                throw MillraceException.failure(file.name() + " has decimals of " + digits + " digits in the column '"
                        + column.name() + "', but a decimal holds up to " + MAX_DECIMAL_DIGITS
                        + ". Write them again as narrower decimals or as text"
                        + (isPlain
                                ? ", or round them to about 16 digits with 'types: {" + column.name() + ": double}'."
                                : "."));
            }
        }
    }

    /** The columns, with the types that the scan gives them. */
    private List<Column> corrected(TaskContext context, List<Column> described, ParquetScan scan) {
        if (scan.corrected().isEmpty()) {
            return described;
        }
        List<Column> typed = context.describe(scan.rows(FileRows.none(file)));
        return IntStream.range(0, described.size())
                .mapToObj(i -> new Column(described.get(i).name(), typed.get(i).type()))
                .toList();
    }

    /** @param forms those of the INT96 columns, by position */
    private FileFacts facts(
            TaskContext context,
            List<Column> stored,
            Map<Integer, Integer> forms,
            ParquetFooter footer,
            ParquetScan scan,
            @Nullable DataFile copy) {
        DataFile source = Objects.requireNonNullElse(copy, file);
        List<Column> columns = stored.stream()
                .map(column -> new Column(
                        column.name().strip(), column.type().isGeometry() ? SqlType.GEOMETRY : column.type()))
                .toList();
        DeclaredTypeCheck survey = survey(context, columns, copy != null);
        Query rows = scan.rows(FileRows.all(source));
        DeclaredTypeCheck.Findings findings =
                survey.readsValues() ? survey.run(context, rows) : DeclaredTypeCheck.Findings.none(columns.size());
        Query unfit = RejectedRows.ofParquet(survey, rows);
        if (findings.unfit() > 0 && !reject) {
            TextRow first = context.rows(Query.of("{} LIMIT 1", unfit)).get(0);
            throw MillraceException.failure(file.name() + ", row " + first.integer(0) + ": " + first.text(1) + REMEDY);
        }
        List<ParquetFooter.Group> groups = footer.rowGroups();
        return new FileFacts(
                IntStream.range(0, columns.size())
                        .mapToObj(i -> new FileFacts.FileColumn(
                                columns.get(i).name(),
                                columns.get(i).type(),
                                findings.forms().get(i) | (forms.getOrDefault(i, 0) & ValueForm.DISTANT.bit()),
                                "",
                                false,
                                null,
                                List.of(),
                                ValueFormat.PLAIN))
                        .toList(),
                groups.stream().mapToLong(ParquetFooter.Group::rows).sum() - findings.unfit(),
                groups,
                scan,
                null,
                copy,
                findings.unfit() == 0 ? null : context.write(unfit, new CopyOptions(".csv", "FORMAT csv")));
    }

    private static List<Column> columns(TaskContext context, DataFile parquet) {
        return context.describe(
                Query.of("SELECT * FROM read_parquet({}, hive_partitioning = false)", FileRows.none(parquet)));
    }

    @Override
    public String name() {
        return file.name();
    }
}
