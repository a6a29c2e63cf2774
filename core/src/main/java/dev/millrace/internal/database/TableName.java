package dev.millrace.internal.database;

import dev.millrace.internal.base.error.SourceText;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The name of a table in a database, in its exact letter case. With no schema, the connection decides. */
record TableName(Optional<String> schema, String table) {
    private static final String PART = "(\"(?:[^\"]|\"\")+\"|[^.\"][^.]*)";
    private static final Pattern NAME = Pattern.compile("(?:" + PART + "\\.)?" + PART);

    static TableName parse(SourceText text) {
        Matcher parts = NAME.matcher(text.value());
        if (!parts.matches() || text.value().indexOf('\0') >= 0) {
            throw text.mistake("'" + text + "' is not a table's name. Write table or schema.table,"
                    + " with double quotes around a part that holds a dot.");
        }
        return new TableName(Optional.ofNullable(parts.group(1)).map(TableName::unquote), unquote(parts.group(2)));
    }

    private static String unquote(String part) {
        return part.startsWith("\"") ? part.substring(1, part.length() - 1).replace("\"\"", "\"") : part;
    }

    /** Another table of the same schema. */
    TableName sibling(String other) {
        return new TableName(schema, other);
    }

    @Override
    public String toString() {
        return schema.map(name -> name + ".").orElse("") + table;
    }
}
