package dev.millrace.api.testing;

import dev.millrace.api.EventStream;
import dev.millrace.api.GroupFunction;
import dev.millrace.api.RowMap;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.SqlType;
import dev.millrace.internal.udf.EventTimeColumns;
import dev.millrace.internal.udf.GroupCursor;
import dev.millrace.internal.udf.KeyedState;
import dev.millrace.internal.udf.RowCursor;
import dev.millrace.internal.udf.StreamRunner;
import dev.millrace.internal.udf.UdfTypes;
import dev.millrace.internal.vector.ColumnVector;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A small table, to try a class on with no pipeline. Whatever the class throws is thrown as it is.
 *
 * <p>A value is null, or a {@code Long}, {@code Double}, {@code Boolean}, {@code String}, {@code Instant} or
 * {@code BigDecimal}. An {@code Integer} is taken for a {@code Long}.
 */
public final class Rows {
    private final List<String> names;
    private final List<List<@Nullable Object>> rows = new ArrayList<>();

    private Rows(List<String> names) {
        this.names = names;
    }

    public static Rows of(String... columns) {
        return new Rows(List.of(columns));
    }

    /** Adds a row, with a value for each column. */
    public Rows add(@Nullable Object... values) {
        if (values.length != names.size()) {
            throw new IllegalArgumentException(values.length + " values for the columns " + names);
        }
        rows.add(Arrays.asList(values.clone()));
        return this;
    }

    /** The values of one column, row by row. */
    public List<@Nullable Object> column(String name) {
        int index = names.indexOf(name);
        if (index < 0) {
            throw new IllegalArgumentException("there is no column '" + name + "' among " + names);
        }
        return rows.stream().map(row -> row.get(index)).toList();
    }

    /** The columns that a map adds to these rows. */
    public Rows map(RowMap map) throws Exception {
        RowCursor cursor = new RowCursor();
        RowMap.Mapper mapper = map.declare(cursor);
        cursor.seal();
        map.setUp();
        cursor.inputs().forEach(this::fill);
        for (int row = 0; row < rows.size(); row++) {
            cursor.moveTo(row);
            mapper.map();
            cursor.commitRow();
        }
        return from(cursor.outputs(), cursor.written());
    }

    /**
     * The times and columns of the events that a stream emits, taking these rows for the events of one key. The state is
     * serialised and read back after each instant, as it may be in a pipeline.
     *
     * @param time the column of event times
     */
    public <S extends Serializable> Rows stream(EventStream<S> stream, String time) throws Exception {
        StreamRunner<S> runner = new StreamRunner<>(stream);
        stream.setUp();
        runner.cursor().inputs().forEach(this::fill);
        ColumnVector times = fill(new ColumnVector(new Column(time, SqlType.INSTANT_NANOS)));
        int[] inOrder = IntStream.range(0, rows.size())
                .boxed()
                .sorted(Comparator.comparingLong(times::getLong))
                .mapToInt(row -> row)
                .toArray();
        runner.begin(
                new EventTimeColumns(times, Optional.empty(), Optional.empty(), List.of(times)),
                runner.resets(),
                Long.MIN_VALUE);
        KeyedState<S> carried = null;
        for (int from = 0, to = 0; from < inOrder.length; from = to) {
            while (to < inOrder.length && times.getLong(inOrder[to]) == times.getLong(inOrder[from])) {
                to++;
            }
            byte[] saved = runner.process(carried, inOrder, from, to).toBytes();
            carried = KeyedState.fromBytes(saved, stream.getClass().getClassLoader());
        }
        List<ColumnVector> vectors = new ArrayList<>(List.of(runner.emitted(times)));
        vectors.addAll(runner.cursor().outputs());
        return from(vectors, runner.cursor().written());
    }

    /**
     * The rows that a function emits, taking these rows for one group.
     *
     * @param seed for the group's random generator
     */
    public Rows group(GroupFunction function, long seed) throws Exception {
        RowCursor cursor = new RowCursor();
        GroupFunction.Handler handler = function.declare(cursor);
        cursor.seal();
        function.setUp();
        cursor.inputs().forEach(this::fill);
        new GroupCursor(cursor, 0, rows.size(), new Random(seed)).process(handler);
        return from(cursor.outputs(), cursor.written());
    }

    private ColumnVector fill(ColumnVector vector) {
        List<@Nullable Object> values = column(vector.column().name());
        vector.reserve(values.size());
        for (int row = 0; row < values.size(); row++) {
            UdfTypes.set(vector, row, values.get(row));
        }
        return vector;
    }

    private static Rows from(List<ColumnVector> vectors, int count) {
        Rows result =
                new Rows(vectors.stream().map(vector -> vector.column().name()).toList());
        IntStream.range(0, count)
                .forEach(row -> result.add(
                        vectors.stream().map(vector -> vector.get(row)).toArray()));
        return result;
    }
}
