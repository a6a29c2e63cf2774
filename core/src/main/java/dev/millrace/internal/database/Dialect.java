package dev.millrace.internal.database;

import dev.millrace.internal.sql.SqlType;
import java.io.IOException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** What is done differently in one kind of database. */
sealed interface Dialect permits PostgresDialect, GenericDialect {
    enum Purpose {
        READ,
        WRITE
    }

    /** What a table holds, compared with what Millrace left in it. */
    enum TableContents {
        AS_WRITTEN,
        /** Fewer rows, or none, but no row of anyone else's. */
        ROWS_MISSING,
        FOREIGN_ROWS
    }

    /** Puts loaded rows into their table, and returns how many it took. */
    interface Insertion {
        long run() throws SQLException, IOException;
    }

    /** A foreign key that deletes or changes the rows of {@code table} when those that it refers to are deleted. */
    record Cascade(TableName table, String key) {}

    /** What the driver is told besides the URL and the login. */
    default Map<String, String> driverOptions() {
        return Map.of();
    }

    /** Starts a transaction for the connection's purpose. */
    void begin(DatabaseConnection connection) throws SQLException;

    /** The columns of a result, by their declared types. */
    default List<DatabaseColumn> declaredColumns(ResultSet result) throws SQLException {
        return DatabaseColumn.allOf(result);
    }

    /** The columns with types inferred from their values, in a database whose declared types do not decide them. */
    default List<DatabaseColumn> inferTypes(DatabaseConnection connection, String query, List<DatabaseColumn> declared)
            throws SQLException {
        return declared;
    }

    /** A query of the same rows, in a form that the driver hands over unchanged. */
    default String losslessQuery(DatabaseConnection connection, String query, List<DatabaseColumn> columns)
            throws SQLException {
        return query;
    }

    /** A value of the current row, for {@link LosslessConversions}. A getter such as {@code getLong} would round it, or give 0 for text. */
    default @Nullable Object cell(ResultSet row, int index, DatabaseValueType kind) throws SQLException {
        return switch (kind) {
            case BOOLEAN, INTEGER, FLOAT, DOUBLE -> row.getObject(index);
            case DATE -> row.getObject(index, LocalDate.class);
            case LOCAL_TIME -> row.getObject(index, LocalDateTime.class);
            case INSTANT -> row.getObject(index, OffsetDateTime.class);
            case BYTES -> row.getBytes(index);
            case UNSIGNED, DECIMAL, TEXT, PADDED, OTHER -> row.getString(index);
        };
    }

    /** The server's own message for an error. */
    String describe(SQLException fault);

    /** The table with the schema that it is in, or would be made in. */
    TableName resolve(DatabaseConnection connection, TableName table) throws SQLException;

    boolean exists(DatabaseConnection connection, TableName table) throws SQLException;

    /** An identifier that is the same for any two addresses of one database. */
    String databaseIdentity(DatabaseConnection connection) throws SQLException;

    /** The tables that a query reads, as far as the database tells. The query must give no rows, and have run before. */
    List<TableName> tablesReadBy(DatabaseConnection connection, String query) throws SQLException;

    /** A table, and all whose rows are also its rows: its partitions and those that inherit from it, at any depth. */
    List<TableName> withDescendants(DatabaseConnection connection, TableName table) throws SQLException;

    /** The identities of a table and its descendants. Two tables share rows if they share one of these. */
    default Set<String> identities(DatabaseConnection connection, TableName table) throws SQLException {
        Set<String> identities = new TreeSet<>();
        String database = databaseIdentity(connection);
        for (TableName member : withDescendants(connection, table)) {
            identities.add(database + " " + connection.quoted(member));
        }
        return identities;
    }

    /** The keys through which emptying a table would change others. */
    List<Cascade> cascades(DatabaseConnection connection, TableName table) throws SQLException;

    /** The type of a new column. */
    String typeOf(DatabaseValueType kind, SqlType type);

    /** Whether a table that is made in a transaction is hidden until its commit, and goes if it fails. */
    boolean createsInTransaction();

    /**
     * Does the part of a load that does not touch the table, and returns the rest.
     *
     * @param isNew whether this transaction made the table
     */
    Insertion stage(DatabaseConnection connection, TableName table, LoadBatch batch, boolean isNew)
            throws SQLException, IOException;

    /** Keeps other writers out of the table until this transaction ends. Readers are not blocked. */
    void lockAgainstWriters(DatabaseConnection connection, TableName table) throws SQLException;

    /** Checks the constraints that would otherwise wait for the commit. */
    void checkConstraints(DatabaseConnection connection) throws SQLException;

    /** A fingerprint of the rows that this transaction has just written, by which {@link #compare} recognises them later. */
    String mark(DatabaseConnection connection, TableName table) throws SQLException;

    TableContents compare(DatabaseConnection connection, TableName table, LoadReceipt receipt) throws SQLException;
}
