package dev.millrace.read;

import static java.util.stream.Collectors.joining;

import dev.millrace.duck.ArrayColumn;
import dev.millrace.duck.Chunk;
import dev.millrace.plan.Blocks;
import dev.millrace.sql.Column;
import dev.millrace.sql.Query;
import dev.millrace.sql.SqlType;
import dev.millrace.task.Workbench;
import dev.millrace.task.Written;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** The rows of a file that cannot be read, with the line and the reason of each. */
final class Rejects {
    /** In a Parquet file, the line is the row's number. */
    static final List<Column> COLUMNS = List.of(
            new Column("line", SqlType.BIGINT), new Column("reason", SqlType.TEXT), new Column("row", SqlType.TEXT));

    private static final Column NUMBER = new Column("n", SqlType.BIGINT);

    private Rejects() {}

    /** The rows of a survey that are unfit: each one's number from 0, its reason, and its cells as a line of CSV. */
    static Query unfit(Survey survey, Query rows) {
        String cells = IntStream.range(0, survey.columns().size())
                .mapToObj(i ->
                        "coalesce(CASE WHEN regexp_matches(c" + i + "::VARCHAR, '[\",\\r\\n]') THEN '\"' || replace(c"
                                + i + "::VARCHAR, '\"', '\"\"') || '\"' ELSE c" + i + "::VARCHAR END, '')")
                .collect(joining(", "));
        return survey.of(rows.select("*, row_number() OVER () - 1 AS n"))
                .where("unfit")
                .select("n, " + survey.reason() + " AS reason, concat_ws(',', " + cells + ") AS row");
    }

    /** The rows that DuckDB could not split into cells, numbered as it counts lines. Bytes that are not text are not shown. */
    static Query malformed(int width) {
        return Query.of(
                "SELECT line::BIGINT AS n, first(CASE error_type::VARCHAR"
                        + " WHEN 'TOO MANY COLUMNS' THEN 'the row has more than the {} values that the header names'"
                        + " WHEN 'MISSING COLUMNS' THEN 'the row has fewer than the {} values that the header names'"
                        + " WHEN 'UNQUOTED VALUE' THEN 'a quote is not closed, or has text after it'"
                        + " WHEN 'INVALID ENCODING' THEN 'the text is not UTF-8' ELSE error_message END ORDER BY column_idx) AS reason,"
                        + " first(trim(csv_line, chr(10) || chr(13))) FILTER (error_type <> 'INVALID ENCODING') AS row FROM {} GROUP BY line ORDER BY line",
                width,
                width,
                CsvFile.MALFORMED);
    }

    static Written ofParquet(Workbench bench, Query unfit) {
        return write(bench, unfit.select("n + 1 AS line, reason, row"));
    }

    static Written ofCsv(Workbench bench, CsvFile csv, CsvFile.Header header, Query badLines, Query unfit) {
        Query badRows = bench.keep(unfit);
        long[] counted = numbers(bench, badLines);
        long[] rows = numbers(bench, badRows);
        long[] ids = LongStream.concat(LongStream.of(counted).map(line -> -line), LongStream.of(rows))
                .toArray();
        List<ArrayColumn> lines = List.of(
                ArrayColumn.of(NUMBER, ids), ArrayColumn.of(COLUMNS.get(0), csv.linesOf(counted, rows, header)));
        Query both = Query.unionAll(List.of(badLines.select("-n AS n, reason, row"), badRows));
        return bench.offer(
                IntStream.range(0, ids.length).toArray(),
                lines,
                offered -> write(
                        bench,
                        Query.of(
                                "SELECT line, reason, row FROM ({}) JOIN ({}) USING (n) ORDER BY line",
                                both,
                                offered)));
    }

    private static long[] numbers(Workbench bench, Query rows) {
        LongStream.Builder numbers = LongStream.builder();
        long[][] chunkValues = new long[1][Chunk.MOST_ROWS];
        int[] inOrder = IntStream.range(0, Chunk.MOST_ROWS).toArray();
        bench.pull(rows, List.of(NUMBER), chunk -> {
            chunk.copy(0, chunkValues, inOrder);
            Arrays.stream(chunkValues[0], 0, chunk.rows()).forEach(numbers);
        });
        return numbers.build().sorted().toArray();
    }

    private static Written write(Workbench bench, Query rejects) {
        return bench.write(Blocks.stored(rejects, COLUMNS), Blocks.format(Blocks.ROW_GROUP));
    }
}
