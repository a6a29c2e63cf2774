package dev.millrace.read;

import static java.util.stream.Collectors.joining;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import dev.millrace.duck.Chunk;
import dev.millrace.plan.Part;
import dev.millrace.sql.Column;
import dev.millrace.sql.DataFile;
import dev.millrace.sql.Query;
import dev.millrace.sql.SqlType;
import dev.millrace.task.Workbench;
import dev.millrace.task.Written;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** The rows of a file that cannot be read, with the line and the reason of each, kept as CSV. */
final class Rejects {
    /** In a Parquet file, the line is the row's number. */
    static final List<Column> COLUMNS = List.of(
            new Column("line", SqlType.BIGINT), new Column("reason", SqlType.TEXT), new Column("row", SqlType.TEXT));

    private static final int LONGEST_ROW = 100_000;
    private static final Column UNFIT = new Column("unfit_at", SqlType.BIGINT);

    private Rejects() {}

    static String unfitReason(String value, String column, Conversion type) {
        return "the value '" + value + "' in the column '" + column + "' does not fit its type, " + type.name();
    }

    static Part scan(Written rejects) {
        Query cells = new CsvText(null, 0, true).rows(rejects.file(), false, COLUMNS.size());
        return new Part(cells.select("c0::BIGINT AS line, c1 AS reason, c2 AS row"), rejects.rows());
    }

    /** The unfit rows of a Parquet file, each with its cells as a line of CSV. */
    static Query ofParquet(Survey survey, Query rows) {
        String cells = IntStream.range(0, survey.columns().size())
                .mapToObj(i ->
                        "coalesce(CASE WHEN regexp_matches(c" + i + "::VARCHAR, '[\",\\r\\n]') THEN '\"' || replace(c"
                                + i + "::VARCHAR, '\"', '\"\"') || '\"' ELSE c" + i + "::VARCHAR END, '')")
                .collect(joining(", "));
        return unfit(survey, rows)
                .select("n + 1 AS line, " + survey.reason() + " AS reason, left(concat_ws(',', " + cells + "), "
                        + LONGEST_ROW + ") AS row");
    }

    static Query unfit(Survey survey, Query rows) {
        return survey.of(rows.select("*, row_number() OVER () - 1 AS n"), column -> false)
                .where("unfit");
    }

    /** Hands over the malformed rows of a CSV file, and those that {@code unfit} gives, in the order of the file. */
    static void ofCsv(Workbench bench, CsvFile csv, Survey survey, Query unfit, CsvFile.Visitor rejected) {
        int width = survey.columns().size();
        long[] cells = pull(bench, unfit.select(UNFIT.as("n * " + width + " + " + survey.firstUnfitColumn())));
        AtomicLong wellFormed = new AtomicLong();
        AtomicInteger found = new AtomicInteger();
        csv.read((row, fault) -> {
            if (!fault.isEmpty()) {
                rejected.row(row, fault);
            } else if (wellFormed.getAndIncrement() == (found.get() < cells.length ? cells[found.get()] / width : -1)) {
                int column = (int) (cells[found.getAndIncrement()] % width);
                String value = row.fields().orElseThrow().get(column).strip();
                rejected.row(
                        row,
                        unfitReason(
                                value.substring(0, Math.min(80, value.length())),
                                survey.columns().get(column).name(),
                                survey.conversion(column).orElseThrow()));
            }
        });
    }

    static DataFile writeOfCsv(Workbench bench, CsvFile csv, Survey survey, Query unfit) {
        return bench.writeText(".csv", text -> {
            CsvWriter writer = CsvWriter.builder()
                    .lineDelimiter(LineDelimiter.LF)
                    .bufferSize(0)
                    .build(text);
            writer.writeRecord(Column.names(COLUMNS));
            ofCsv(
                    bench,
                    csv,
                    survey,
                    unfit,
                    (row, reason) -> writer.writeRecord(
                            Long.toString(row.line()),
                            reason,
                            row.text().substring(0, Math.min(LONGEST_ROW, row.length()))));
        });
    }

    private static long[] pull(Workbench bench, Query cells) {
        LongStream.Builder all = LongStream.builder();
        long[][] values = new long[1][Chunk.MOST_ROWS];
        int[] inOrder = IntStream.range(0, Chunk.MOST_ROWS).toArray();
        bench.pull(cells, List.of(UNFIT), chunk -> {
            chunk.copy(0, values, inOrder);
            Arrays.stream(values[0], 0, chunk.rows()).forEach(all);
        });
        return all.build().sorted().toArray();
    }
}
