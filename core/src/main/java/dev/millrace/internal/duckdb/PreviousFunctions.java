package dev.millrace.internal.duckdb;

import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.SqlType;
import dev.millrace.internal.vector.ColumnVector;
import dev.millrace.kernels.collect.LongDictionary;
import dev.millrace.kernels.window.LastValueOfKey;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.duckdb.DuckDBColumnType;
import org.duckdb.DuckDBDataChunkReader;
import org.duckdb.DuckDBFunctions;
import org.duckdb.DuckDBLogicalType;
import org.duckdb.DuckDBScalarFunctionBuilder;
import org.duckdb.DuckDBWritableVector;

/**
 * SQL functions that give each row of a scan the value that the last row of its key had. Unlike {@code lag}, they neither
 * hold nor sort the rows. A call fails its query wherever that value might not be the one of the key's previous event.
 */
public final class PreviousFunctions {
    private static final int KEY = 0;
    private static final int TIME = 1;
    private static final int VALUE = 2;

    /**
     * One use of a function, which must be a select item of its own so that it sees every row once.
     *
     * @param number its index among the calls of the scan
     * @param key text, or a storage type of one word. A row whose key is null is passed over
     * @param value a storage type of one word
     * @param earlierRows how many rows of its key a row needs before it, which is more than 1 if the value has calls in it
     */
    public record Call(int number, SqlType key, SqlType value, int earlierRows) implements Serializable {
        public String sql(String keySql, String nanos, String valueSql) {
            return function() + "(" + String.join(", ", keySql, nanos, valueSql) + ")";
        }

        private String function() {
            return ("millrace_previous_" + number + "_" + key.name() + "_by_" + value.name()).replaceAll("\\W", "_");
        }
    }

    private final Connection connection;
    private final Set<String> registered = new HashSet<>();
    private final InlineStrings strings = new InlineStrings();
    private final long[] buffer = new long[0];
    private List<LastRows> states = List.of();

    PreviousFunctions(Connection connection) {
        this.connection = connection;
    }

    /**
     * Forgets every row, and readies some calls for a scan in which each key's rows are in time order.
     *
     * @param needed from this time on, a row must have enough earlier ones, since the scan may have left out some history
     */
    public void start(List<Call> calls, long needed) {
        for (Call call : calls) {
            if (!registered.contains(call.function())) {
                register(call);
                registered.add(call.function());
            }
        }
        states = Lists.map(calls, call -> new LastRows(call, needed));
    }

    private void register(Call call) {
        try (DuckDBScalarFunctionBuilder builder = DuckDBFunctions.scalarFunction();
                DuckDBLogicalType key = DriverVectorBuffers.logicalType(call.key());
                DuckDBLogicalType value = DriverVectorBuffers.logicalType(call.value())) {
            builder.withName(call.function())
                    .withParameter(key)
                    .withParameter(DuckDBColumnType.BIGINT)
                    .withParameter(value)
                    .withReturnType(value)
                    .withVolatile()
                    .withVectorizedFunction((input, output) -> apply(call.number(), input, output))
                    .register(connection);
        } catch (SQLException e) {
            throw new QueryException(e);
        }
    }

    private void apply(int number, DuckDBDataChunkReader input, DuckDBWritableVector output) {
        DataChunk chunk = new DataChunk(input, buffer, strings);
        if (chunk.rows() > 0) {
            states.get(number).apply(chunk, output);
        }
    }

    /** The state of one call. */
    private static final class LastRows {
        /** A key from 0 and below this is its own code. */
        private static final int SMALL_KEYS = 1 << 15;

        private final LastValueOfKey last;
        private final ColumnVector keys;
        private final LongDictionary wordCodes = new LongDictionary();
        private final Map<String, Integer> textCodes = new HashMap<>();
        private final int[] codes = new int[DataChunk.MAX_ROWS];
        private final long[] times = new long[DataChunk.MAX_ROWS];
        private final long[] values = new long[DataChunk.MAX_ROWS];
        private final long[] validity = new long[DataChunk.MAX_ROWS / Long.SIZE];

        LastRows(Call call, long needed) {
            this.last = new LastValueOfKey(call.earlierRows(), needed);
            this.keys = new ColumnVector(new Column("key", call.key()));
        }

        void apply(DataChunk chunk, DuckDBWritableVector output) {
            int rows = chunk.rows();
            chunk.copyTo(KEY, keys, 0);
            if (keys.codec().isText()) {
                numberTexts(rows);
            } else {
                numberWords(rows);
            }
            chunk.copyWords(TIME, times, 0);
            chunk.forEachNull(TIME, row -> codes[row] = -1);
            chunk.copyWords(VALUE, values, 0);
            Arrays.fill(validity, -1);
            chunk.forEachNull(VALUE, row -> validity[row >>> 6] &= ~(1L << row));
            if (!last.exchange(rows, codes, times, values, validity)) {
                throw new IllegalStateException("the scan does not give the previous event of every row");
            }
            DriverVectorBuffers.data(output).asLongBuffer().put(values, 0, rows);
            ByteBuffer bitmap = DriverVectorBuffers.validity(output);
            for (int word = 0; word * Long.SIZE < rows; word++) {
                bitmap.putLong(word * Long.BYTES, validity[word]);
            }
        }

        private void numberTexts(int rows) {
            for (int row = 0; row < rows; row++) {
                codes[row] = keys.isNull(row)
                        ? -1
                        : textCodes.computeIfAbsent(keys.getText(row), unused -> textCodes.size());
            }
        }

        private void numberWords(int rows) {
            long[] words = keys.words()[0];
            for (int row = 0; row < rows; row++) {
                boolean isSmall = (words[row] & -SMALL_KEYS) == 0;
                codes[row] = keys.isNull(row) ? -1 : isSmall ? (int) words[row] : SMALL_KEYS + wordCodes.of(words[row]);
            }
        }
    }
}
