package dev.millrace.internal.duckdb;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.millrace.internal.sql.Query;
import java.nio.ByteBuffer;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.duckdb.DuckDBDataChunkWriter;
import org.duckdb.DuckDBFunctions;
import org.duckdb.DuckDBLogicalType;
import org.duckdb.DuckDBTableFunction;
import org.duckdb.DuckDBTableFunctionBindInfo;
import org.duckdb.DuckDBTableFunctionCallInfo;
import org.duckdb.DuckDBTableFunctionInitInfo;
import org.duckdb.DuckDBWritableVector;

/** Lets DuckDB read Java arrays, through a table function. */
final class ArrayTableFunction implements DuckDBTableFunction<Object, AtomicInteger, Object> {
    private static final String FUNCTION = "millrace_arrays";

    private static final byte[] ALL_VALID = new byte[DataChunk.MAX_ROWS / Byte.SIZE];

    static {
        Arrays.fill(ALL_VALID, (byte) -1);
    }

    private final Connection connection;
    private final long[] buffer = new long[2 * DataChunk.MAX_ROWS];
    private boolean registered;
    private List<ArrayColumn> columns = List.of();
    private int[] slots = new int[0];

    ArrayTableFunction(Connection connection) {
        this.connection = connection;
    }

    <T> T offer(int[] slots, List<ArrayColumn> columns, Function<Query, T> work) throws SQLException {
        if (!registered) {
            DuckDBFunctions.tableFunction()
                    .withName(FUNCTION)
                    .withFunction(this)
                    .register(connection);
            registered = true;
        }
        this.slots = slots;
        this.columns = columns;
        try {
            return work.apply(Query.of("SELECT * FROM {}()", FUNCTION));
        } finally {
            this.columns = List.of();
            this.slots = new int[0];
        }
    }

    @Override
    public Object bind(DuckDBTableFunctionBindInfo info) throws SQLException {
        for (ArrayColumn column : columns) {
            try (DuckDBLogicalType type =
                    NativeVectors.logicalType(column.column().type())) {
                info.addResultColumn(column.column().name(), type);
            }
        }
        info.setCardinality(slots.length, true);
        return this;
    }

    @Override
    public AtomicInteger init(DuckDBTableFunctionInitInfo info) {
        return new AtomicInteger();
    }

    @Override
    public long apply(DuckDBTableFunctionCallInfo info, DuckDBDataChunkWriter output) {
        AtomicInteger cursor = info.getInitData();
        int count = Math.min(DataChunk.MAX_ROWS, slots.length - cursor.get());
        int first = cursor.getAndAdd(count);
        for (int column = 0; column < columns.size() && count > 0; column++) {
            write(columns.get(column), first, count, output.vector(column));
        }
        return count;
    }

    private void write(ArrayColumn column, int first, int count, DuckDBWritableVector vector) {
        if (column.words().isEmpty()) {
            writeTexts(column, first, count, vector);
        } else {
            writeWords(column.words(), first, count, vector);
        }
        ByteBuffer validity = NativeVectors.validity(vector);
        // The driver hands over a vector with every row null.
        validity.put(0, ALL_VALID);
        for (int row = 0; !column.nulls().isEmpty() && row < count; row++) {
            if (column.nulls().get(slots[first + row])) {
                validity.put(row / Byte.SIZE, (byte) (validity.get(row / Byte.SIZE) & ~(1 << (row % Byte.SIZE))));
            }
        }
    }

    private void writeTexts(ArrayColumn column, int first, int count, DuckDBWritableVector vector) {
        ByteBuffer data = NativeVectors.data(vector);
        String text = "";
        byte[] bytes = new byte[0];
        for (int row = 0; row < count; row++) {
            int slot = slots[first + row];
            String next = column.nulls().get(slot)
                    ? ""
                    : requireNonNull(column.texts().get(slot));
            if (!next.equals(text)) {
                text = next;
                bytes = text.getBytes(UTF_8);
            }
            if (!InlineStrings.write(data, row, bytes)) {
                vector.setString(row, text);
            }
        }
    }

    private void writeWords(List<long[]> words, int first, int count, DuckDBWritableVector vector) {
        for (int word = 0; word < words.size(); word++) {
            gather(words.get(word), slots, first, count, buffer, word, words.size());
        }
        NativeVectors.data(vector).asLongBuffer().put(buffer, 0, count * words.size());
    }

    private static void gather(long[] from, int[] slots, int first, int count, long[] into, int offset, int step) {
        for (int row = 0; row < count; row++) {
            into[offset + row * step] = from[slots[first + row]];
        }
    }
}
