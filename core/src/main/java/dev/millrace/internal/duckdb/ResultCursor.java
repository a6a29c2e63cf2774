package dev.millrace.internal.duckdb;

import java.sql.ResultSet;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** The rows of a query that has ended well, which DuckDB holds until this is closed. Columns count from 0. */
public final class ResultCursor implements AutoCloseable {
    private final ResultSet result;
    private final Runnable afterClosing;

    ResultCursor(ResultSet result, Runnable afterClosing) {
        this.result = result;
        this.afterClosing = afterClosing;
    }

    public boolean next() {
        try {
            return result.next();
        } catch (SQLException e) {
            throw new QueryException(e);
        }
    }

    /** A BIGINT, or the bits of a DOUBLE. */
    public long word(int column, boolean isDouble) {
        try {
            return isDouble ? Double.doubleToRawLongBits(result.getDouble(column + 1)) : result.getLong(column + 1);
        } catch (SQLException e) {
            throw new QueryException(e);
        }
    }

    /** Whether the last word was null. */
    public boolean wasNull() {
        try {
            return result.wasNull();
        } catch (SQLException e) {
            throw new QueryException(e);
        }
    }

    public @Nullable String text(int column) {
        try {
            return result.getString(column + 1);
        } catch (SQLException e) {
            throw new QueryException(e);
        }
    }

    @Override
    public void close() {
        try {
            result.close();
            afterClosing.run();
        } catch (SQLException e) {
            throw new QueryException(e);
        }
    }
}
