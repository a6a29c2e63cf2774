package dev.millrace.benchmarks;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Properties;
import org.duckdb.DuckDBDriver;

/** The whole program of {@link BareJvm}. It is packed alone, so it must use no other class of this module. */
public final class SelectOne {
    private SelectOne() {}

    public static void main(String[] arguments) throws SQLException {
        // As in Millrace, the driver is called directly, which saves the search for drivers.
        try (Connection connection = new DuckDBDriver().connect("jdbc:duckdb:", new Properties());
                Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery("select 1")) {
            result.next();
        }
    }
}
