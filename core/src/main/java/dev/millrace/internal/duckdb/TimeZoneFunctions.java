package dev.millrace.internal.duckdb;

import dev.millrace.internal.sql.RepeatedTimePolicy;
import dev.millrace.internal.sql.SqlError;
import dev.millrace.internal.sql.TimeSql;
import dev.millrace.internal.sql.ZoneOffsets;
import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import org.duckdb.DuckDBColumnType;
import org.duckdb.DuckDBDataChunkReader;
import org.duckdb.DuckDBFunctions;
import org.duckdb.DuckDBScalarFunctionBuilder;
import org.duckdb.DuckDBWritableVector;

/**
 * The SQL functions with which {@link TimeSql} converts local times to instants. DuckDB's own conversion cannot tell that
 * a time is ambiguous, and calls ICU's calendar for each row. These reuse the previous row's offset while it applies.
 *
 * <p>They keep no state between calls, so any of DuckDB's threads may call them.
 */
final class TimeZoneFunctions {
    private static final long MICROS = 1_000_000;
    private static final long NANOS = 1_000_000_000;

    private final TimeSql times;

    private TimeZoneFunctions(TimeSql times) {
        this.times = times;
    }

    static void register(Connection connection, TimeSql times) throws SQLException {
        TimeZoneFunctions functions = new TimeZoneFunctions(times);
        new TimeZoneFunctions(times.with(RepeatedTimePolicy.EARLIER))
                .registerFunction(connection, TimeSql.DAY_START_FUNCTION, false, false);
        for (boolean nanos : new boolean[] {false, true}) {
            functions.registerFunction(connection, TimeSql.instantFunction(nanos), nanos, false);
            functions.registerFunction(connection, TimeSql.repeatedFunction(nanos), nanos, true);
        }
    }

    /** @param detectsRepeats whether it gives 1 for a repeated time and 0 for any other, rather than the instant */
    private void registerFunction(Connection connection, String name, boolean nanos, boolean detectsRepeats)
            throws SQLException {
        try (DuckDBScalarFunctionBuilder builder = DuckDBFunctions.scalarFunction()) {
            builder.withName(name)
                    .withParameter(DuckDBColumnType.BIGINT)
                    .withReturnType(DuckDBColumnType.BIGINT)
                    .withVectorizedFunction((input, output) -> apply(input, output, nanos, detectsRepeats))
                    .register(connection);
        }
    }

    private void apply(
            DuckDBDataChunkReader input, DuckDBWritableVector output, boolean nanos, boolean detectsRepeats) {
        ZoneOffsets offsets = times.offsets();
        LongBuffer locals = DriverVectorBuffers.data(input.vector(0)).asLongBuffer();
        ByteBuffer validity = DriverVectorBuffers.validity(input.vector(0));
        LongBuffer results = DriverVectorBuffers.data(output).asLongBuffer();
        ZoneOffsets.Period period = offsets.at(0);
        int rows = (int) input.rowCount();
        // The driver hands over a vector with every row null.
        for (int at = 0; at * Byte.SIZE < rows; at += Long.BYTES) {
            DriverVectorBuffers.validity(output).putLong(at, validity == null ? -1 : validity.getLong(at));
        }
        for (int row = 0; row < rows; row++) {
            if (validity != null && !DataChunk.isValid(validity, row)) {
                continue;
            }
            long local = locals.get(row);
            long second = nanos ? Math.floorDiv(local, NANOS) : Math.floorDiv(local, MICROS);
            if (!period.holds(second)) {
                period = offsets.at(second);
            }
            if (detectsRepeats) {
                results.put(row, period.isRepeated() ? 1 : 0);
            } else {
                results.put(row, Math.subtractExact(local, offset(period, second) * (nanos ? NANOS : MICROS)));
            }
        }
    }

    private long offset(ZoneOffsets.Period period, long second) {
        if (period.isRepeated() && times.repeatedTimes() == RepeatedTimePolicy.FAIL) {
            throw SqlError.of("the local time " + LocalDateTime.ofEpochSecond(second, 0, ZoneOffset.UTC) + " "
                    + times.repeatedTimeMessage());
        }
        return times.repeatedTimes() == RepeatedTimePolicy.EARLIER ? period.earlier() : period.later();
    }
}
