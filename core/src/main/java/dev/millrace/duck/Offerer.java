package dev.millrace.duck;

import dev.millrace.sql.Query;
import java.nio.LongBuffer;
import java.sql.Connection;
import java.sql.SQLException;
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
final class Offerer implements DuckDBTableFunction<Object, AtomicInteger, Object> {
    private static final String FUNCTION = "millrace_arrays";

    private final Connection connection;
    private boolean registered;
    private List<ArrayColumn> columns = List.of();
    private int rows;

    Offerer(Connection connection) {
        this.connection = connection;
    }

    <T> T offer(int rows, List<ArrayColumn> columns, Function<Query, T> work) throws SQLException {
        if (!registered) {
            DuckDBFunctions.tableFunction()
                    .withName(FUNCTION)
                    .withFunction(this)
                    .register(connection);
            registered = true;
        }
        this.rows = rows;
        this.columns = columns;
        try {
            return work.apply(Query.of("SELECT * FROM {}()", FUNCTION));
        } finally {
            this.columns = List.of();
        }
    }

    @Override
    public Object bind(DuckDBTableFunctionBindInfo info) throws SQLException {
        for (ArrayColumn column : columns) {
            try (DuckDBLogicalType type = Vectors.logicalType(column.column().type())) {
                info.addResultColumn(column.column().name(), type);
            }
        }
        info.setCardinality(rows, true);
        return this;
    }

    @Override
    public AtomicInteger init(DuckDBTableFunctionInitInfo info) {
        return new AtomicInteger();
    }

    @Override
    public long apply(DuckDBTableFunctionCallInfo info, DuckDBDataChunkWriter output) {
        AtomicInteger cursor = info.getInitData();
        int count = (int) Math.min(output.capacity(), rows - cursor.get());
        int first = cursor.getAndAdd(count);
        for (int column = 0; column < columns.size() && count > 0; column++) {
            write(columns.get(column).words(), first, count, output.vector(column));
        }
        return count;
    }

    private static void write(List<long[]> words, int first, int count, DuckDBWritableVector vector) {
        LongBuffer data = Vectors.data(vector).asLongBuffer();
        if (words.size() == 1) {
            data.put(words.get(0), first, count);
        } else {
            for (int row = first; row < first + count; row++) {
                data.put(words.get(0)[row]).put(words.get(1)[row]);
            }
        }
        // The driver hands over a vector with every row null.
        LongBuffer validity = Vectors.validity(vector).asLongBuffer();
        while (validity.hasRemaining()) {
            validity.put(-1L);
        }
    }
}
