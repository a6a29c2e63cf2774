package dev.millrace.internal.database;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/** A connection, whose work is undone unless it is committed. */
record DatabaseConnection(DatabaseServer server, Connection connection, Dialect.Purpose purpose)
        implements AutoCloseable {
    private static final int FETCHED_ROWS = 1024;

    /** Reads something from the current row. */
    interface Reading<T> {
        T from(ResultSet row) throws SQLException;
    }

    Dialect dialect() {
        return server.dialect();
    }

    String quoted(String name) throws SQLException {
        String quote = connection.getMetaData().getIdentifierQuoteString();
        return quote + name.replace(quote, quote + quote) + quote;
    }

    String quoted(TableName name) throws SQLException {
        return (name.schema().isPresent() ? quoted(name.schema().get()) + "." : "") + quoted(name.table());
    }

    String quoted(List<DatabaseColumn> columns) throws SQLException {
        List<String> names = new ArrayList<>();
        for (DatabaseColumn column : columns) {
            names.add(quoted(column.name()));
        }
        return String.join(", ", names);
    }

    /** Returns the number of rows that it changed. */
    long execute(String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            return statement.executeLargeUpdate(sql);
        }
    }

    void update(String sql, Object... values) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            fill(statement, values);
            statement.executeUpdate();
        }
    }

    /** The rows of a small result. */
    <T> List<T> list(String sql, Reading<T> reading, Object... values) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            fill(statement, values);
            try (ResultSet rows = statement.executeQuery()) {
                List<T> all = new ArrayList<>();
                while (rows.next()) {
                    all.add(reading.from(rows));
                }
                return all;
            }
        }
    }

    /** The first column of a small result. */
    List<String> texts(String sql, Object... values) throws SQLException {
        return list(sql, row -> row.getString(1), values);
    }

    /** Hands over a result of any size, of which the driver holds few rows at a time. */
    <T> T stream(String sql, Reading<T> reading) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.setFetchSize(FETCHED_ROWS);
            try (ResultSet rows = statement.executeQuery(sql)) {
                return reading.from(rows);
            }
        }
    }

    List<DatabaseColumn> columnsOf(TableName table) throws SQLException {
        return stream("SELECT * FROM " + quoted(table) + " WHERE 1 = 0", dialect()::declaredColumns);
    }

    /** Commits, and starts another transaction with the same settings. */
    void commitAndChain() throws SQLException {
        connection.commit();
        dialect().begin(this);
    }

    void rollbackAndChain() throws SQLException {
        connection.rollback();
        dialect().begin(this);
    }

    private static void fill(PreparedStatement statement, Object... values) throws SQLException {
        for (int i = 0; i < values.length; i++) {
            statement.setObject(i + 1, values[i]);
        }
    }

    @Override
    public void close() {
        try (connection) {
            // Some drivers commit on closing.
            connection.rollback();
        } catch (SQLException lost) {
            // The server undoes the work of a connection that it has lost.
        }
    }
}
