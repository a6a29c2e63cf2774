package dev.millrace.internal.source.format;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.exec.BatchReader;
import dev.millrace.internal.exec.TaskContext;
import dev.millrace.internal.exec.WrittenFile;
import dev.millrace.internal.plan.Part;
import dev.millrace.internal.source.text.BadRowReason;
import dev.millrace.internal.source.text.LineReader;
import dev.millrace.internal.source.text.TextRows;
import dev.millrace.internal.source.text.TextScan;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.DataFile;
import dev.millrace.internal.sql.Query;
import dev.millrace.internal.sql.SqlType;
import dev.millrace.internal.vector.ColumnVector;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The rows of a file that cannot be read, with the line and the reason of each, kept as CSV. */
public final class RejectedRows {
    /** The columns of a file's rejects. For a Parquet file, the line is the row's number. */
    public static final List<Column> COLUMNS = List.of(
            new Column("line", SqlType.BIGINT), new Column("reason", SqlType.TEXT), new Column("row", SqlType.TEXT));

    private static final int MAX_ROW_LENGTH = 100_000;
    private static final Column UNFIT = new Column("unfit_at", SqlType.BIGINT);

    private RejectedRows() {}

    public static Part scan(WrittenFile rejects) {
        Query cells = TextScan.scanPlainCopy(rejects.file(), COLUMNS.size(), true);
        return new Part(cells.select("c0::BIGINT AS line, c1 AS reason, c2 AS row"), rejects.rows());
    }

    /** The unfit rows of a Parquet file, each with its cells as a line of CSV. */
    static Query ofParquet(DeclaredTypeCheck typeCheck, Query rows) {
        String cell =
                "coalesce(CASE WHEN regexp_matches(#, '[\",\\r\\n]') THEN '\"' || replace(#, '\"', '\"\"') || '\"' ELSE # END, '')";
        String cells = String.join(
                ", ", Lists.indexed(typeCheck.columns().size(), i -> cell.replace("#", "c" + i + "::VARCHAR")));
        return unfit(typeCheck, rows)
                .select("n + 1 AS line, " + typeCheck.reason() + " AS reason, left(concat_ws(',', " + cells + "), "
                        + MAX_ROW_LENGTH + ") AS row");
    }

    static Query unfit(DeclaredTypeCheck typeCheck, Query rows) {
        return typeCheck.of(rows.select("*, row_number() OVER () - 1 AS n")).where("unfit");
    }

    /**
     * Hands over the reason for each row of a text file that is malformed or unfit, in the order of the file.
     *
     * @param unfit what {@link #unfitCells} gave
     */
    static void visit(
            TextRows rows, DeclaredTypeCheck typeCheck, long[] unfit, BiConsumer<LineReader, String> rejected) {
        int width = typeCheck.columns().size();
        rows.read(new TextRows.Visitor() {
            private long wellFormed;
            private int found;

            @Override
            public void row(LineReader at, List<@Nullable String> cells) {
                if (wellFormed++ == (found < unfit.length ? unfit[found] / width : -1)) {
                    int column = (int) (unfit[found++] % width);
                    String value = String.valueOf(cells.get(column)).strip();
                    rejected.accept(
                            at, typeCheck.unfitReason(column, value.substring(0, Math.min(80, value.length()))));
                }
            }

            @Override
            public void bad(LineReader at, BadRowReason fault) {
                rejected.accept(at, fault.reason());
            }
        });
    }

    static DataFile write(TaskContext context, TextRows rows, DeclaredTypeCheck typeCheck, long[] unfit) {
        return context.writeText(".csv", text -> {
            CsvWriter writer = CsvWriter.builder()
                    .lineDelimiter(LineDelimiter.LF)
                    .bufferSize(0)
                    .build(text);
            writer.writeRecord(Column.names(COLUMNS));
            visit(rows, typeCheck, unfit, (at, reason) -> {
                String row = at.text().substring(0, Math.min(MAX_ROW_LENGTH, at.length()));
                writer.writeRecord(Long.toString(at.line()), reason, row);
            });
        });
    }

    /** The first unfit cell of each of some {@link #unfit} rows, counting the cells of all well-formed rows from 0. */
    static long[] unfitCells(TaskContext context, DeclaredTypeCheck typeCheck, Query unfit) {
        Query cells =
                unfit.select(UNFIT.as("n * " + typeCheck.columns().size() + " + " + typeCheck.firstUnfitColumn()));
        BatchReader reader = new BatchReader();
        ColumnVector numbers = reader.add(UNFIT, UNFIT.type().cast(UNFIT.sql()));
        int count = reader.readAll(context, cells).size();
        return IntStream.range(0, count).mapToLong(numbers::getLong).sorted().toArray();
    }
}
