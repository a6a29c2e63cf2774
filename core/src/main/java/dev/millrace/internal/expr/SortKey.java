package dev.millrace.internal.expr;

import static java.util.stream.Collectors.joining;

import com.google.gson.JsonObject;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.Sql;
import java.util.List;

/** A column to sort by. Nulls come last in either direction. */
public record SortKey(Column column, boolean descending) {
    /** The keys of an ORDER BY. */
    public static String list(List<SortKey> keys) {
        return keys.stream()
                .map(key -> key.column().sql() + " " + key.direction())
                .collect(joining(", "));
    }

    /** SQL for bytes that sort as these keys do. */
    public static String bytes(List<SortKey> keys) {
        return keys.stream()
                .map(key -> key.column().sql() + ", " + Sql.text(key.direction()))
                .collect(joining(", ", "create_sort_key(", ")"));
    }

    public String direction() {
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
}
