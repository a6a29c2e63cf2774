package dev.millrace.internal.plan;

import dev.millrace.internal.base.files.ContentHash;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.Sql;
import dev.millrace.internal.sql.SqlType;

/**
 * The least of a number in each group, which an {@link Aggregation} gives to the group's rows before it aggregates them.
 * Distances from it have lost any common offset, and are exactly 0 for equal values.
 *
 * @param value SQL for the number, which is null for the rows that do not count
 * @param type a double or a {@code bigint}
 */
public record GroupOrigin(String value, SqlType type) {
    /** It is named after the value, so that calls with the same argument share it. */
    public Column column() {
        return new Column(Sql.RESERVED + "origin_" + ContentHash.of(value), type);
    }

    /** SQL for how far a row's value lies above the origin, as a double. */
    public String distance() {
        String exact = type.isInteger() ? "(" + value + ")::HUGEINT" : "(" + value + ")";
        return "(" + exact + " - " + column().sql() + ")::DOUBLE";
    }

    /** The aggregate that finds the origin. */
    public String least() {
        return "min(" + value + ")";
    }
}
