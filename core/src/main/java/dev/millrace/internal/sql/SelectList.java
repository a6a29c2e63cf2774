package dev.millrace.internal.sql;

import dev.millrace.internal.base.collect.Lists;
import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The items of a SELECT, each of which needs only its own row.
 *
 * @param copied for each column that is known to be an unchanged column of the input, that column's name
 */
public record SelectList(String sql, Map<Column, String> copied) implements Serializable {
    /** Items of which nothing is known but their SQL. */
    public static SelectList of(String sql) {
        return new SelectList(sql, Map.of());
    }

    /** Columns that pass through unchanged. */
    public static SelectList of(List<Column> columns) {
        return of(columns, Map.of());
    }

    /** Columns that pass through under new names, given the old name of each, in order. */
    public static SelectList renaming(Map<Column, String> oldNames) {
        String sql = Lists.join(oldNames.entrySet(), ", ", old -> old.getKey().as(Sql.name(old.getValue())));
        return new SelectList(sql, oldNames);
    }

    /** Computes the columns for which {@code computed} has SQL, and passes the others through unchanged. */
    public static SelectList of(List<Column> columns, Map<Column, String> computed) {
        Map<Column, String> copied = new HashMap<>();
        columns.forEach(column -> copied.put(column, column.name()));
        copied.keySet().removeAll(computed.keySet());
        String sql =
                Lists.join(columns, ", ", one -> computed.containsKey(one) ? one.as(computed.get(one)) : one.sql());
        return new SelectList(sql, copied);
    }
}
