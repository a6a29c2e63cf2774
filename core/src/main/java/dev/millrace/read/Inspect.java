package dev.millrace.read;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.millrace.duck.QueryException;
import dev.millrace.duck.Row;
import dev.millrace.error.MillraceException;
import dev.millrace.files.ParquetFooter;
import dev.millrace.sql.Column;
import dev.millrace.sql.DataFile;
import dev.millrace.sql.Query;
import dev.millrace.sql.Sql;
import dev.millrace.sql.SqlType;
import dev.millrace.sql.Times;
import dev.millrace.task.Task;
import dev.millrace.task.Workbench;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Reads one file's columns, finds the forms of all its text values, and checks those whose type is declared.
 *
 * @param declared conversions by folded column name
 */
record Inspect(DataFile file, InputFormat format, Map<String, Conversion> declared, Cells cells, long weight)
        implements Task<FileFacts> {
    @Override
    public FileFacts run(Workbench bench) {
        return format == InputFormat.PARQUET ? parquet(bench) : csv(bench);
    }

    private FileFacts csv(Workbench bench) {
        CsvFile csv = new CsvFile(file, format == InputFormat.GZIPPED_CSV);
        csv.checkIntact();
        CsvFile.Header header = csv.header();
        List<Column> columns = IntStream.range(0, header.names().size())
                // R and pandas leave the column of row names unnamed.
                .mapToObj(i -> new Column(
                        header.names().get(i).isEmpty()
                                ? "column" + (i + 1)
                                : header.names().get(i),
                        SqlType.TEXT))
                .toList();
        try {
            Query rows = csv.rows(columns.size(), header.linesAbove());
            return survey(
                    bench,
                    rows,
                    columns,
                    List.of(),
                    header.linesAbove(),
                    row -> file.name() + ":" + csv.lineOf(row, header));
        } catch (QueryException fault) {
            throw fault.isOutOfMemory() ? fault : csv.explain(fault, header);
        }
    }

    private FileFacts parquet(Workbench bench) {
        try {
            List<Column> columns =
                    bench.describe(Query.of("SELECT * FROM read_parquet({}, hive_partitioning = false)", file)).stream()
                            .map(column -> new Column(column.name().strip(), column.type()))
                            .toList();
            return survey(
                    bench,
                    byPosition(file, columns.size()),
                    columns,
                    ParquetFooter.rowGroups(file.path()),
                    0,
                    row -> file.name() + ", row " + (row + 1));
        } catch (QueryException | IOException fault) {
            throw MillraceException.failure(
                    file.name() + " cannot be read as Parquet: " + fault.getMessage() + ". Check that it is complete.");
        }
    }

    /** The rows of a Parquet file, in the columns c0, c1 and so on. */
    static Query byPosition(DataFile file, int width) {
        return Query.of(
                "SELECT * FROM read_parquet({}, hive_partitioning = false) AS t({})",
                file,
                IntStream.range(0, width).mapToObj(i -> "c" + i).collect(joining(", ")));
    }

    private FileFacts survey(
            Workbench bench,
            Query rows,
            List<Column> columns,
            List<ParquetFooter.Group> rowGroups,
            long linesAbove,
            Function<Long, String> placeOf) {
        checkNames(columns);
        Times times = new Times(bench.zone());
        List<String> texts = new ArrayList<>();
        List<String> forms = new ArrayList<>();
        List<String> totals = new ArrayList<>(List.of("count(*)"));
        for (int i = 0; i < columns.size(); i++) {
            texts.add(cells.trimmed("c" + i + "::VARCHAR") + " AS t" + i);
            forms.add("t" + i + ", " + form(columns.get(i), "t" + i, times) + " AS f" + i);
            // Every cell of a CSV file is read, so that bad bytes are found now.
            String odd = format == InputFormat.PARQUET
                    ? "''"
                    : "min(left(t" + i + ", 40)) FILTER (f" + i + " = " + Form.TEXT.bit() + ")";
            totals.add("coalesce(bit_or(f" + i + "), 0), coalesce(" + odd + ", '')");
        }
        Query surveyed = rows.select(texts).select(forms);
        Row total = bench.rows(surveyed.select(totals)).get(0);
        List<FileFacts.FileColumn> found = IntStream.range(0, columns.size())
                .mapToObj(i -> new FileFacts.FileColumn(
                        columns.get(i).name(),
                        columns.get(i).type(),
                        (int) total.integer(2 * i + 1),
                        total.text(2 * i + 2)))
                .toList();
        for (int i = 0; i < found.size(); i++) {
            if (Form.UNFIT.in(found.get(i).forms())) {
                Row bad = bench.rows(Query.of(
                                "SELECT n - 1, left(t{}, 80) FROM (SELECT *, row_number() OVER () AS n FROM ({})) WHERE f{} = {} LIMIT 1",
                                i,
                                surveyed,
                                i,
                                Form.UNFIT.bit()))
                        .get(0);
                String name = found.get(i).name();
                throw MillraceException.failure(
                        placeOf.apply(bad.integer(0)) + ": the value '" + bad.text(1) + "' in the column '" + name
                                + "' does not fit its type, "
                                + requireNonNull(declared.get(Sql.fold(name))).name()
                                + ". Correct it, list it under 'missing', or declare another type.");
            }
        }
        return new FileFacts(found, total.integer(0), rowGroups, linesAbove);
    }

    private String form(Column column, String text, Times times) {
        Conversion conversion = declared.get(Sql.fold(column.name()));
        if (conversion == null) {
            return format == InputFormat.PARQUET ? "0" : Form.of(text);
        }
        return conversion.isMetBy(column.type()) ? "0" : Form.against(conversion, text, times);
    }

    private void checkNames(List<Column> columns) {
        Set<String> seen = new HashSet<>();
        for (Column column : columns) {
            if (!seen.add(Sql.fold(column.name()))) {
                throw MillraceException.failure(
                        file.name() + " has two columns named '" + column.name() + "'. Rename one of them.");
            }
            if (column.isReserved() || column.name().isEmpty()) {
                throw MillraceException.failure(file.name() + " has a column named '" + column.name()
                        + "', but a name is not blank, and does not start with " + Sql.RESERVED + ". Rename it.");
            }
        }
    }

    @Override
    public Class<FileFacts> resultType() {
        return FileFacts.class;
    }

    @Override
    public boolean usesSpareCores() {
        return format != InputFormat.PARQUET;
    }
}
