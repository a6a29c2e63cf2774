package dev.millrace.read;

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
import dev.millrace.task.Written;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads one file's columns, finds the forms of all its text values, and checks those whose type is declared.
 *
 * @param declared conversions by folded column name
 * @param reject whether a bad row is set aside; otherwise it fails the task
 */
record Inspect(
        DataFile file, InputFormat format, Map<String, Conversion> declared, Cells cells, boolean reject, long weight)
        implements Task<FileFacts> {
    private static final String REMEDY =
            ". Correct it, list it under 'missing', declare another type, or set such rows aside with 'bad_rows: reject'.";

    @Override
    public FileFacts run(Workbench bench) {
        return format == InputFormat.PARQUET ? parquet(bench) : csv(bench);
    }

    private FileFacts csv(Workbench bench) {
        CsvFile csv = new CsvFile(file, format == InputFormat.GZIPPED_CSV);
        csv.checkIntact();
        CsvFile.Header header = csv.header();
        int width = header.names().size();
        Survey survey = survey(
                bench,
                IntStream.range(0, width)
                        // R and pandas leave the column of row names unnamed.
                        .mapToObj(i -> new Column(
                                header.names().get(i).isEmpty()
                                        ? "column" + (i + 1)
                                        : header.names().get(i),
                                SqlType.TEXT))
                        .toList());
        try {
            CsvFile.dropRejectsAtEnd(bench);
            Query rows = csv.rows(width, header.linesAbove(), reject);
            Row totals = totals(bench, survey, rows);
            Query unfit = Rejects.unfit(survey, rows);
            if (!reject) {
                failAtFirst(
                        bench,
                        totals,
                        unfit,
                        row -> file.name() + ":" + csv.linesOf(new long[0], new long[] {row}, header)[0]);
                return facts(survey, totals, List.of(), header.linesAbove(), null);
            }
            Query malformed = bench.keep(Rejects.malformed(width));
            long malformedRows = bench.rows(malformed.select("count(*)")).get(0).integer(0);
            if (malformedRows > 0) {
                csv.checkRowCount(totals.integer(0) + malformedRows, header);
            }
            boolean anyBad = totals.integer(1) + malformedRows > 0;
            return facts(
                    survey,
                    totals,
                    List.of(),
                    header.linesAbove(),
                    anyBad ? Rejects.ofCsv(bench, csv, header, malformed, unfit) : null);
        } catch (QueryException fault) {
            throw fault.isEnvironmental() ? fault : csv.explain(fault, header);
        }
    }

    private FileFacts parquet(Workbench bench) {
        try {
            Survey survey = survey(
                    bench,
                    bench.describe(Query.of("SELECT * FROM read_parquet({}, hive_partitioning = false)", file)).stream()
                            .map(column -> new Column(column.name().strip(), column.type()))
                            .toList());
            Query rows = byPosition(file, survey.columns().size());
            Row totals = totals(bench, survey, rows);
            Query unfit = Rejects.unfit(survey, rows);
            if (!reject) {
                failAtFirst(bench, totals, unfit, row -> file.name() + ", row " + (row + 1));
            }
            return facts(
                    survey,
                    totals,
                    ParquetFooter.rowGroups(file.path()),
                    0,
                    totals.integer(1) > 0 ? Rejects.ofParquet(bench, unfit) : null);
        } catch (QueryException | IOException fault) {
            if (fault instanceof QueryException failed && failed.isOutOfMemory()) {
                throw failed;
            }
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

    private Survey survey(Workbench bench, List<Column> columns) {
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
        return new Survey(columns, format != InputFormat.PARQUET, declared, cells, new Times(bench.zone()));
    }

    /** The rows, the unfit ones, and then each column's forms and odd value. Unfit rows have no say in the types. */
    private static Row totals(Workbench bench, Survey survey, Query rows) {
        List<String> totals = new ArrayList<>(List.of("count(*)", "count(*) FILTER (unfit)"));
        for (int i = 0; i < survey.columns().size(); i++) {
            String odd = survey.isText()
                    ? "min(left(t" + i + ", 40)) FILTER (f" + i + " = " + Form.TEXT.bit() + " AND NOT unfit)"
                    : "''";
            totals.add("coalesce(bit_or(CASE WHEN NOT unfit THEN f" + i + " END), 0), coalesce(" + odd + ", '')");
        }
        // DuckDB checks the bytes only of the cells that it reads.
        IntStream.range(0, survey.isText() ? survey.columns().size() : 0).forEach(i -> totals.add("count(c" + i + ")"));
        return bench.rows(survey.of(rows).select(totals)).get(0);
    }

    private static void failAtFirst(Workbench bench, Row totals, Query unfit, Function<Long, String> placeOf) {
        if (totals.integer(1) > 0) {
            Row first = bench.rows(Query.of("{} LIMIT 1", unfit)).get(0);
            throw MillraceException.failure(placeOf.apply(first.integer(0)) + ": " + first.text(1) + REMEDY);
        }
    }

    private static FileFacts facts(
            Survey survey,
            Row totals,
            List<ParquetFooter.Group> rowGroups,
            long linesAbove,
            @Nullable Written rejects) {
        List<FileFacts.FileColumn> columns = IntStream.range(0, survey.columns().size())
                .mapToObj(i -> new FileFacts.FileColumn(
                        survey.columns().get(i).name(),
                        survey.columns().get(i).type(),
                        (int) totals.integer(2 * i + 2),
                        totals.text(2 * i + 3)))
                .toList();
        return new FileFacts(columns, totals.integer(0) - totals.integer(1), rowGroups, linesAbove, rejects);
    }

    @Override
    public Class<FileFacts> resultType() {
        return FileFacts.class;
    }

    @Override
    public boolean usesSpareCores() {
        return format != InputFormat.PARQUET && !reject;
    }
}
