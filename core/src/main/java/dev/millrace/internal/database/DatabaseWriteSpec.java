package dev.millrace.internal.database;

import dev.millrace.internal.base.error.Diagnostics;
import dev.millrace.internal.base.error.SourceText;
import dev.millrace.internal.base.yaml.YamlFields;
import dev.millrace.internal.base.yaml.YamlNode;
import dev.millrace.internal.sql.Column;
import java.util.List;

/** A {@code write} to a database. */
public record DatabaseWriteSpec(JdbcAddress address, SourceText table, TableName name, boolean replace) {
    /** Whether a {@code write} is one to a database. */
    public static boolean isMeant(YamlNode write) {
        return write.hasAny("jdbc", "table");
    }

    public static DatabaseWriteSpec read(YamlNode node) {
        YamlFields fields = node.fields(JdbcAddress.keysWith("table", "replace"));
        boolean replace = fields.optional("replace", YamlNode::flag).orElse(false);
        JdbcAddress address = JdbcAddress.read(fields);
        SourceText table = fields.required("table", YamlNode::text);
        return new DatabaseWriteSpec(address, table, TableName.parse(table), replace);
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
