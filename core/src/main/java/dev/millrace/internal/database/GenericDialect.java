package dev.millrace.internal.database;

import dev.millrace.internal.base.files.ContentHash;
import dev.millrace.internal.sql.SqlType;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Any database with transactions. Standard SQL has no bulk load, so rows go straight to their table, in batches. */
sealed class GenericDialect implements Dialect permits MySqlDialect, SqliteDialect {
    private static final int BATCH_ROWS = 1024;

    @Override
    public void begin(DatabaseConnection connection) throws SQLException {
        Connection jdbc = connection.jdbc();
        if (connection.purpose() == Purpose.WRITE
                && jdbc.getMetaData().supportsTransactionIsolationLevel(Connection.TRANSACTION_SERIALIZABLE)) {
            jdbc.setTransactionIsolation(Connection.TRANSACTION_SERIALIZABLE);
        }
        jdbc.setAutoCommit(false);
    }

    @Override
    public String describe(SQLException fault) {
        return String.valueOf(fault.getMessage());
    }

    @Override
    public TableName resolve(DatabaseConnection connection, TableName table) throws SQLException {
        return table.schema().isPresent()
                ? table
                : new TableName(Optional.ofNullable(connection.jdbc().getSchema()), table.table());
    }

    @Override
    public boolean exists(DatabaseConnection connection, TableName table) throws SQLException {
        // The name is a pattern, which may match others too.
        try (ResultSet tables = connection.jdbc().getMetaData().getTables(null, null, table.table(), null)) {
            while (tables.next()) {
                List<String> owners = Arrays.asList(tables.getString("TABLE_SCHEM"), tables.getString("TABLE_CAT"));
                if (tables.getString("TABLE_NAME").equals(table.table())
                        && table.schema().stream().allMatch(owners::contains)) {
                    return true;
                }
            }
            return false;
        }
    }

    @Override
    public String databaseIdentity(DatabaseConnection connection) {
        return connection.server().address().toString();
    }

    @Override
    public List<TableName> tablesReadBy(DatabaseConnection connection, String query) throws SQLException {
        return connection.stream(query, result -> {
            ResultSetMetaData metadata = result.getMetaData();
            List<TableName> tables = new ArrayList<>();
            for (int i = 1; i <= metadata.getColumnCount(); i++) {
                Optional<String> schema =
                        Optional.ofNullable(schemaOf(metadata, i)).filter(name -> !name.isEmpty());
                tables.add(resolve(
                        connection, new TableName(schema, Objects.requireNonNullElse(metadata.getTableName(i), ""))));
            }
            return tables;
        });
    }

    @Nullable
    String schemaOf(ResultSetMetaData metadata, int column) throws SQLException {
        return metadata.getSchemaName(column);
    }

    @Override
    public List<TableName> withDescendants(DatabaseConnection connection, TableName table) {
        return List.of(table);
    }

    @Override
    public List<Cascade> cascades(DatabaseConnection connection, TableName table) throws SQLException {
        List<Cascade> cascades = new ArrayList<>();
        try (ResultSet keys = connection
                .jdbc()
                .getMetaData()
                .getExportedKeys(null, table.schema().orElse(null), table.table())) {
            while (keys.next()) {
                TableName other = new TableName(
                        Optional.ofNullable(keys.getString("FKTABLE_SCHEM")), keys.getString("FKTABLE_NAME"));
                int rule = keys.getInt("DELETE_RULE");
                if (!other.equals(table)
                        && rule != DatabaseMetaData.importedKeyNoAction
                        && rule != DatabaseMetaData.importedKeyRestrict) {
                    cascades.add(new Cascade(other, keys.getString("FK_NAME")));
                }
            }
        }
        return cascades;
    }

    @Override
    public String typeOf(DatabaseValueType kind, SqlType type) {
        return switch (kind) {
            case BOOLEAN -> "BOOLEAN";
            case INTEGER, UNSIGNED -> type.fitsBigint() ? "BIGINT" : "DECIMAL(38,0)";
            case DECIMAL -> type.name();
            case FLOAT -> "REAL";
            case DOUBLE -> "DOUBLE PRECISION";
            case DATE -> "DATE";
            case LOCAL_TIME -> "TIMESTAMP";
            case INSTANT -> "TIMESTAMP WITH TIME ZONE";
            case BYTES -> "VARBINARY";
            case TEXT, PADDED, OTHER -> "VARCHAR";
        };
    }

    @Override
    public boolean createsInTransaction() {
        return false;
    }

    @Override
    public Insertion stage(DatabaseConnection connection, TableName table, LoadBatch batch, boolean isNew) {
        return () -> insert(connection, table, batch);
    }

    long insert(DatabaseConnection connection, TableName table, LoadBatch batch) throws SQLException, IOException {
        List<DatabaseColumn> columns = batch.columns();
        String sql = "INSERT INTO " + connection.quoted(table) + " (" + connection.quoted(columns) + ") VALUES ("
                + String.join(", ", Collections.nCopies(columns.size(), "?")) + ")";
        try (PreparedStatement insert = connection.jdbc().prepareStatement(sql)) {
            AtomicLong rows = new AtomicLong();
            batch.forEachRow(cells -> {
                for (int i = 0; i < cells.size(); i++) {
                    String cell = cells.get(i);
                    if (cell == null) {
                        insert.setNull(i + 1, columns.get(i).kind().jdbcType());
                    } else {
                        insert.setObject(i + 1, value(cell, columns.get(i)));
                    }
                }
                insert.addBatch();
                if (rows.incrementAndGet() % BATCH_ROWS == 0) {
                    insert.executeBatch();
                }
            });
            insert.executeBatch();
            return rows.get();
        }
    }

    /** The object that the driver is given for a CSV cell. */
    Object value(String cell, DatabaseColumn column) throws SQLException {
        try {
            return switch (column.kind()) {
                case BOOLEAN -> Boolean.valueOf(cell);
                case INTEGER -> Long.valueOf(cell.equals("true") ? "1" : cell.equals("false") ? "0" : cell);
                case UNSIGNED, DECIMAL -> new BigDecimal(cell);
                case FLOAT -> Float.valueOf(cell);
                case DOUBLE -> Double.valueOf(cell);
                case DATE -> LocalDate.parse(cell);
                case LOCAL_TIME -> OffsetDateTime.parse(cell.replace(' ', 'T')).toLocalDateTime();
                case INSTANT -> OffsetDateTime.parse(cell.replace(' ', 'T'));
                case BYTES -> HexFormat.of().parseHex(cell.substring("\\x".length()));
                case TEXT, PADDED, OTHER -> cell;
            };
        } catch (NumberFormatException | DateTimeException malformed) {
            throw ColumnMapping.cannotHold(cell, column);
        }
    }

    /** The transaction is serializable, which is the most that standard SQL offers. */
    @Override
    public void lockAgainstWriters(DatabaseConnection connection, TableName table) {}

    /** No constraint has been deferred. */
    @Override
    public void checkConstraints(DatabaseConnection connection) {}

    /** The sum of a hash of each row, as the driver gives it back. Receipts hold it, so it must not depend on the dialect. */
    @Override
    public String mark(DatabaseConnection connection, TableName table) throws SQLException {
        return connection.stream("SELECT * FROM " + connection.quoted(table), rows -> {
            List<DatabaseColumn> columns = DatabaseColumn.allOf(rows);
            BigInteger sum = BigInteger.ZERO;
            while (rows.next()) {
                StringBuilder row = new StringBuilder();
                for (int i = 1; i <= columns.size(); i++) {
                    String cell = columns.get(i - 1).kind() == DatabaseValueType.BYTES
                            ? hex(rows.getBytes(i))
                            : rows.getString(i);
                    row.append(cell == null ? "-" : cell.length() + ":" + cell);
                }
                sum = sum.add(new BigInteger(ContentHash.of(row.toString()), 16));
            }
            return sum.toString(16);
        });
    }

    private static @Nullable String hex(byte @Nullable [] bytes) {
        return bytes == null ? null : HexFormat.of().formatHex(bytes);
    }

    @Override
    public TableContents compare(DatabaseConnection connection, TableName table, LoadReceipt receipt)
            throws SQLException {
        String mark = mark(connection, table);
        return mark.equals(receipt.mark())
                ? TableContents.AS_WRITTEN
                : mark.equals("0") ? TableContents.ROWS_MISSING : TableContents.FOREIGN_ROWS;
    }
}
