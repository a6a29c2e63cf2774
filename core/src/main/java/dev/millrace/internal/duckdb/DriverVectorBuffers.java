package dev.millrace.internal.duckdb;

import dev.millrace.internal.sql.SqlType;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import org.duckdb.DuckDBColumnType;
import org.duckdb.DuckDBLogicalType;
import org.duckdb.DuckDBReadableVector;
import org.duckdb.DuckDBWritableVector;
import org.jspecify.annotations.Nullable;

/**
 * The memory behind the driver's vectors, in the layout of DuckDB's C API.
 *
 * <p>The driver keeps it private. Its public setters take a lock for each value, which is six times as slow as a bulk
 * copy, and its getters allocate for each decimal and timestamp. This ties Millrace to the driver version in its POM.
 */
final class DriverVectorBuffers {
    private static final VarHandle READ_DATA = field(DuckDBReadableVector.class, "data");
    private static final VarHandle READ_VALIDITY = field(DuckDBReadableVector.class, "validity");
    private static final VarHandle WRITE_DATA = field(DuckDBWritableVector.class, "data");
    private static final VarHandle WRITE_VALIDITY = field(DuckDBWritableVector.class, "validity");

    private DriverVectorBuffers() {}

    static ByteBuffer data(DuckDBReadableVector vector) {
        return (ByteBuffer) READ_DATA.get(vector);
    }

    static ByteBuffer data(DuckDBWritableVector vector) {
        return (ByteBuffer) WRITE_DATA.get(vector);
    }

    /** One bit for each row, set unless the row is null; no buffer if none is. */
    static @Nullable ByteBuffer validity(DuckDBReadableVector vector) {
        return (ByteBuffer) READ_VALIDITY.get(vector);
    }

    static ByteBuffer validity(DuckDBWritableVector vector) {
        return (ByteBuffer) WRITE_VALIDITY.get(vector);
    }

    static DuckDBLogicalType logicalType(SqlType type) throws SQLException {
        return type.isDecimal()
                ? DuckDBLogicalType.decimal(type.precision(), type.scale())
                : DuckDBLogicalType.of(DuckDBColumnType.valueOf(type.name().replace(' ', '_')));
    }

    private static VarHandle field(Class<?> owner, String name) {
        try {
            return MethodHandles.privateLookupIn(owner, MethodHandles.lookup())
                    .findVarHandle(owner, name, ByteBuffer.class);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("this version of duckdb_jdbc is not the one that Millrace was built with", e);
        }
    }
}
