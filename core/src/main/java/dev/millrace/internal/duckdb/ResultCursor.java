package dev.millrace.internal.duckdb;

import dev.millrace.internal.vector.ColumnVector;
import dev.millrace.internal.vector.VectorCodec;
import java.sql.ResultSet;
import java.sql.SQLException;

/** The rows of a query that has succeeded, which DuckDB holds until this is closed. Columns count from 0. */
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

    /** Copies a BIGINT, DOUBLE or text value of the current row to a row of a vector, making room for it. */
    public void copyTo(int column, ColumnVector into, int row) {
        into.reserve(row + 1);
        try {
            if (into.codec().isText()) {
                into.setText(row, result.getString(column + 1));
            } else if (into.codec().kind() == VectorCodec.Kind.REAL) {
                into.setDouble(row, result.getDouble(column + 1));
            } else {
                into.setLong(row, result.getLong(column + 1));
            }
            if (result.wasNull()) {
                into.setNull(row);
            }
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
