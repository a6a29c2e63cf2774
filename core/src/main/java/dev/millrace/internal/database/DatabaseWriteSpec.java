package dev.millrace.internal.database;

import dev.millrace.internal.base.error.Diagnostics;
import dev.millrace.internal.base.error.SourceText;
import dev.millrace.internal.base.yaml.YamlFields;
import dev.millrace.internal.base.yaml.YamlNode;
import dev.millrace.internal.sql.Column;
import java.util.List;

/** A {@code write} to a database. */
public final class DatabaseWriteSpec {
    private final JdbcAddress address;
    private final SourceText table;
    private final TableName name;
    private final boolean replace;

    private DatabaseWriteSpec(JdbcAddress address, SourceText table, boolean replace) {
        this.address = address;
        this.table = table;
        this.name = TableName.parse(table);
        this.replace = replace;
    }

    /** Whether a {@code write} is one to a database. */
    public static boolean isMeant(YamlNode write) {
        return write.hasAny("jdbc", "table");
    }

    public static DatabaseWriteSpec read(YamlNode node) {
        YamlFields fields = node.fields(JdbcAddress.keysWith("table", "replace"));
        boolean replace = fields.optional("replace", YamlNode::flag).orElse(false);
        return new DatabaseWriteSpec(JdbcAddress.read(fields), fields.required("table", YamlNode::text), replace);
    }

    /** Checks what can be checked without the server. */
    public TargetTable bind(List<Column> columns, JdbcDrivers drivers, Diagnostics mistakes) {
        if (name.table().equals(LoadReceiptTable.NAME)) {
            throw table.mistake("'" + table + "' is where Millrace notes what it has written. Choose another name.");
        }
        columns.stream()
                .filter(column -> DatabaseValueType.of(column.type()).isEmpty())
                .forEach(column -> mistakes.add(
                        table.place(),
                        column.described() + ", which cannot be written to a database."
                                + " Make it text with mutate, as in " + column.name() + "::text, or drop it."));
        return new TargetTable(drivers.at(address), table, name, columns, replace);
    }
}
