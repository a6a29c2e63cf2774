package dev.millrace.internal.expr;

import com.google.gson.JsonObject;
import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.Sql;
import dev.millrace.internal.sql.SqlType;
import java.util.List;
import java.util.Set;

/** A column to sort by. Nulls come last in either direction. */
public record SortKey(Column column, boolean descending) {
    public static SortKey ascending(Column column) {
        return new SortKey(column, false);
    }

    /** The keys of an ORDER BY. */
    public static String list(List<SortKey> keys) {
        return Lists.join(keys, ", ", key -> key.column().sql() + " " + key.direction());
    }

    /** SQL for bytes that sort as these keys do. */
    public static String bytes(List<SortKey> keys) {
        return "create_sort_key(" + Lists.join(keys, ", ", SortKey::arguments) + padding(keys) + ")";
    }

    /** SQL for bytes that sort by an expression, and then by some keys. */
    public static String bytes(String first, boolean descending, List<SortKey> ties) {
        String rest = Lists.join(ties, "", key -> ", " + key.arguments());
        return "create_sort_key(" + first + ", " + Sql.text(direction(descending)) + rest + padding(ties) + ")";
    }

    /** DuckDB gives a number in place of bytes if the keys fit in eight, which a text never does. */
    private static String padding(List<SortKey> keys) {
        Set<SqlType> neverFit = Set.of(SqlType.TEXT, SqlType.BLOB, SqlType.BIGINT);
        return keys.stream().anyMatch(key -> neverFit.contains(key.column().type()))
                ? ""
                : ", '', " + Sql.text(direction(false));
    }

    private String arguments() {
        return column.sql() + ", " + Sql.text(direction());
    }

    public String direction() {
        return direction(descending);
    }

    private static String direction(boolean descending) {
        return descending ? "DESC NULLS LAST" : "ASC NULLS LAST";
    }

    JsonObject json() {
        return json(Expression.column(column.name()), descending);
    }

    static JsonObject json(Expression expression, boolean descending) {
        JsonObject order = new JsonObject();
        order.addProperty("type", descending ? "DESCENDING" : "ASCENDING");
        order.addProperty("null_order", "NULLS LAST");
        order.add("expression", expression.json);
        return order;
    }

    /** SQL for one text that is equal just where some columns all are, and null if any of them is. */
    public static String textUnlessNull(List<Column> columns) {
        return "CASE WHEN " + Column.noneNull(columns) + " THEN hex(" + bytes(Lists.map(columns, SortKey::ascending))
                + ") END";
    }
}
