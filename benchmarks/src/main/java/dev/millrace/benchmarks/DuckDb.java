package dev.millrace.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/** Runs SQL in a fresh in-memory DuckDB. As a program it runs one script, and is the DuckDB peer's process. */
public final class DuckDb {
    private DuckDb() {}

    public static void main(String[] arguments) throws IOException, SQLException {
        execute(Files.readString(Path.of(arguments[0])));
    }

    static Connection open() throws SQLException {
        return DriverManager.getConnection("jdbc:duckdb:");
    }

    static void execute(String script) throws SQLException {
        try (Connection connection = open();
                Statement statement = connection.createStatement()) {
            statement.execute(script);
        }
    }

    /** The one value that the query gives. */
    static long number(String query) throws SQLException {
        try (Connection connection = open();
                Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery(query)) {
            result.next();
            return result.getLong(1);
        }
    }

    /** The path as it must be written between single quotes. */
    static String escape(Path path) {
        return path.toString().replace("'", "''");
    }
}
