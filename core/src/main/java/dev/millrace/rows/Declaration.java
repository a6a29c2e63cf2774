package dev.millrace.rows;

import dev.millrace.error.MillraceException;
import dev.millrace.error.Mistakes;
import dev.millrace.error.Nearest;
import dev.millrace.error.Text;
import dev.millrace.plan.Shape;
import dev.millrace.sql.Column;
import dev.millrace.sql.Probe;
import dev.millrace.sql.Query;
import dev.millrace.sql.Times;
import dev.millrace.task.Workbench;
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
public record Declaration(Text owner, List<Field> reads, List<Column> sources, List<Field> writes)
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
    public static Declaration bind(Text owner, Sheet sheet, Shape input, List<Column> taken, Mistakes mistakes) {
        List<Field> reads = fields(sheet.inputs());
        List<Field> writes = fields(sheet.outputs());
        List<Column> columns = new ArrayList<>(taken);
        for (Field field : writes) {
            mistakes.check(() -> Shape.newName(owner.with(field.name())));
            if (Column.find(columns, field.name()).isPresent()) {
                throw owner.mistake(owner + " writes '" + field.name()
                        + "', but there is already such a column. Rename one of them.");
            }
            columns.add(field.column());
        }
        return new Declaration(owner, reads, mistakes.requireEach(reads, field -> source(owner, field, input)), writes);
    }

    private static Column source(Text owner, Field field, Shape input) {
        Column column = Column.find(input.columns(), field.name())
                .orElseThrow(() -> owner.mistake(owner + " reads the unknown column '" + field.name() + "'. "
                        + Nearest.hint(field.name(), Column.names(input.columns()))));
        if (!field.canRead(column.type())) {
            throw owner.mistake(owner + " reads '" + field.name() + "' as " + field.described() + ", but "
                    + column.described() + ". Declare it under 'types', or convert it with 'mutate'.");
        }
        return column;
    }

    private static List<Field> fields(List<Lane> lanes) {
        return lanes.stream().map(Lane::field).toList();
    }

    /** Checks that an instance in a worker has declared the same. */
    public void check(Sheet sheet) {
        if (!reads.equals(fields(sheet.inputs())) || !writes.equals(fields(sheet.outputs()))) {
            throw MillraceException.failure(
                    owner.place(),
                    owner + " declares other columns each time. They may depend only on its parameters.");
        }
    }

    /** SQL for each of the columns that are read. */
    public List<String> readSql(Times times) {
        return IntStream.range(0, reads.size())
                .mapToObj(i -> reads.get(i).encode(sources.get(i), times))
                .toList();
    }

    /** These rows, able to say which of them has a value that is too large for Java. */
    public Query probed(Query rows, List<Column> origin, Times times) {
        List<String> sql = readSql(times);
        return rows.suspecting(IntStream.range(0, reads.size())
                .mapToObj(i -> new Probe(
                        owner.with(reads.get(i).name()),
                        sql.get(i),
                        rows,
                        Stream.concat(origin.stream(), Stream.of(sources.get(i)))
                                .toList(),
                        TOO_LARGE))
                .toList());
    }

    /** Words that identify the row at an index of a query, with the values of {@code shown} and of all that is read. */
    public String describeRow(Workbench bench, Query rows, List<Column> shown, int index) {
        List<Column> columns = new ArrayList<>(shown);
        sources.stream()
                .filter(source -> Column.find(columns, source.name()).isEmpty())
                .forEach(columns::add);
        Query row = Query.of("SELECT * FROM ({}) LIMIT 1 OFFSET {}", rows, index);
        return bench.rows(row.select(Probe.describeRow(columns))).get(0).text(0);
    }

    public List<Column> written() {
        return writes.stream().map(Field::column).toList();
    }

    /** SQL for each of the columns that are written, when theirs are the first lanes. */
    public List<String> writtenSql() {
        return IntStream.range(0, writes.size())
                .mapToObj(i -> writes.get(i).decode(Lanes.name(i)))
                .toList();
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
