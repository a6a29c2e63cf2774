package dev.millrace.internal.database;

import dev.millrace.internal.base.error.SourceText;
import java.sql.SQLException;

/**
 * The rows that one table of a pipeline asks of a database.
 *
 * @param label tells its tasks from those of the same query elsewhere, since the server is no part of their keys
 * @param written a table's name, or a query
 */
record SourceQuery(DatabaseServer server, String label, SourceText written, boolean isTable) {
    interface Work<T> {
        T on(DatabaseConnection client, String sql) throws SQLException;
    }

    /** A query with the columns of {@code sql}, and no row. */
    String withoutRows(String sql) {
        return (isTable ? sql : "SELECT * FROM " + subquery(sql)) + " WHERE 1 = 0";
    }

    /** The query may end in a comment. */
    static String subquery(String sql) {
        return "(" + sql + "\n) q";
    }

    /** Runs some work in a transaction that is never committed. */
    <T> T read(Work<T> work) {
        try (DatabaseConnection client = server.connect(Dialect.Purpose.READ)) {
            return work.on(
                    client,
                    isTable
                            ? "SELECT * FROM " + client.quoted(TableName.parse(written))
                            : written.value().replaceFirst(";\\s*$", ""));
        } catch (SQLException fault) {
            throw server.cannot(isTable ? "read the table '" + written + "'" : "run the query", written.place(), fault);
        }
    }
}
