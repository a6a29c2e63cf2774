package dev.millrace.internal.udf;

import dev.millrace.error.MillraceException;
import dev.millrace.internal.base.error.Diagnostics;
import dev.millrace.internal.base.error.SourceText;
import dev.millrace.internal.base.text.NameSuggestions;
import dev.millrace.internal.exec.TaskContext;
import dev.millrace.internal.plan.Schema;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.ExpressionProbe;
import dev.millrace.internal.sql.Query;
import dev.millrace.internal.sql.TimeSql;
import dev.millrace.internal.vector.ColumnVector;
import dev.millrace.internal.vector.VectorCodec;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What a class has declared, checked against the columns of a table.
 *
 * @param owner the class or the step, as the user wrote it
 * @param sources the column of each of {@code reads}
 */
public record DeclaredColumns(SourceText owner, List<Column> reads, List<Column> sources, List<Column> writes)
        implements Serializable {
    private static final String TOO_LARGE =
            "Java gets integers of 64 bits, decimals of 18 digits, and times between the years 1678 and 2261. Cast the column with 'mutate', or filter the row out.";

    /** The words that a task may hold for each of the rows that it aims for. */
    private static final int WORDS_IN_ROW = 16;

    /**
     * Checks the columns that a sheet has been given.
     *
     * @param taken the columns that the output has already
     */
    public static DeclaredColumns bind(
            SourceText owner, RowCursor sheet, Schema input, List<Column> taken, Diagnostics mistakes) {
        List<Column> reads = columns(sheet.inputs());
        List<Column> writes = columns(sheet.outputs());
        List<Column> columns = new ArrayList<>(taken);
        for (Column field : writes) {
            mistakes.check(() -> Schema.newName(owner.with(field.name())));
            if (Column.find(columns, field.name()).isPresent()) {
                throw owner.mistake(owner + " writes '" + field.name()
                        + "', but there is already such a column. Rename one of them.");
            }
            columns.add(field);
        }
        return new DeclaredColumns(
                owner, reads, mistakes.requireEach(reads, field -> source(owner, field, input)), writes);
    }

    private static Column source(SourceText owner, Column field, Schema input) {
        Column column = Column.find(input.columns(), field.name())
                .orElseThrow(() -> owner.mistake(owner + " reads the unknown column '" + field.name() + "'. "
                        + NameSuggestions.hint(field.name(), Column.names(input.columns()))));
        if (!UdfTypes.canRead(field.type(), column.type())) {
            throw owner.mistake(owner + " reads '" + field.name() + "' as " + UdfTypes.describe(field.type()) + ", but "
                    + column.described() + ". Declare it under 'types', or convert it with 'mutate'.");
        }
        return column;
    }

    private static List<Column> columns(List<ColumnVector> vectors) {
        return vectors.stream().map(ColumnVector::column).toList();
    }

    /** Checks that an instance in a worker has declared the same. */
    public void check(RowCursor sheet) {
        if (!reads.equals(columns(sheet.inputs())) || !writes.equals(columns(sheet.outputs()))) {
            throw MillraceException.failure(
                    owner.place(),
                    owner + " declares other columns each time. They may depend only on its parameters.");
        }
    }

    /** SQL for each of the columns that are read. */
    public List<String> readSql(TimeSql times) {
        return IntStream.range(0, reads.size())
                .mapToObj(i -> VectorCodec.of(reads.get(i).type()).encode(sources.get(i), times))
                .toList();
    }

    /** These rows, able to say which of them has a value that is too large for Java. */
    public Query probed(Query rows, List<Column> origin, TimeSql times) {
        List<String> sql = readSql(times);
        return rows.withProbes(IntStream.range(0, reads.size())
                .mapToObj(i -> new ExpressionProbe(
                        owner.with(reads.get(i).name()),
                        sql.get(i),
                        rows,
                        Stream.concat(origin.stream(), Stream.of(sources.get(i)))
                                .toList(),
                        TOO_LARGE))
                .toList());
    }

    /** Words that identify the row at an index of a query, with the values of {@code shown} and of all that is read. */
    public String describeRow(TaskContext context, Query rows, List<Column> shown, int index) {
        List<Column> columns = new ArrayList<>(shown);
        sources.stream()
                .filter(source -> Column.find(columns, source.name()).isEmpty())
                .forEach(columns::add);
        Query row = Query.of("SELECT * FROM ({}) LIMIT 1 OFFSET {}", rows, index);
        return context.rows(row.select(ExpressionProbe.describeRow(columns)))
                .get(0)
                .text(0);
    }

    /** The rows that a task aims for, which are fewer if they are wide. */
    public long taskRows(long blockRows) {
        return Math.max(1, blockRows * WORDS_IN_ROW / Math.max(WORDS_IN_ROW, reads.size() + writes.size()));
    }

    /** About how much heap some rows take, with the lanes that a step adds and with room to grow. */
    public long heapBytes(long rows) {
        return rows * 16 * (reads.size() + writes.size() + 6);
    }
}
