package dev.millrace.internal.udf;

import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.SqlType;
import dev.millrace.internal.sql.TimeSql;
import java.io.Serializable;

/**
 * A column as Java sees it, and the SQL that takes it there and back.
 *
 * @param scale a decimal's digits after the point
 */
public record UdfColumn(String name, UdfType kind, int scale) implements Serializable {
    /** The digits that always fit in a long. */
    public static final int DIGITS = 18;

    public UdfColumn {
        if (scale < 0 || scale > DIGITS) {
            throw new IllegalArgumentException(
                    "the scale of '" + name + "' must be from 0 to " + DIGITS + ", not " + scale);
        }
    }

    public UdfColumn(String name, UdfType kind) {
        this(name, kind, 0);
    }

    /** The type in which the values cross: text, or one 64-bit word. */
    SqlType wire() {
        return switch (kind) {
            case LONG, BOOLEAN, INSTANT -> SqlType.BIGINT;
            case DOUBLE -> SqlType.DOUBLE;
            case TEXT -> SqlType.TEXT;
            case DECIMAL -> SqlType.decimal(DIGITS, scale);
        };
    }

    /** The column that it makes when it is written. */
    public Column column() {
        return new Column(
                name,
                switch (kind) {
                    case BOOLEAN -> SqlType.BOOLEAN;
                    case INSTANT -> SqlType.INSTANT_NANOS;
                    default -> wire();
                });
    }

    boolean canRead(SqlType type) {
        return type.equals(SqlType.NULL)
                || switch (kind) {
                    case LONG -> type.isInteger();
                    case DOUBLE -> type.isNumber();
                    case BOOLEAN -> type.equals(SqlType.BOOLEAN);
                    case TEXT -> type.isText();
                    case INSTANT -> type.isTemporal();
                    case DECIMAL -> type.isInteger() || (type.isDecimal() && type.scale() <= scale);
                };
    }

    String encode(Column column, TimeSql times) {
        return kind == UdfType.INSTANT ? times.toNanos(column.sql(), column.type()) : wire().cast(column.sql());
    }

    /** SQL for the value of {@link #column}, from what Java wrote. */
    public String decode(String sql) {
        return kind == UdfType.INSTANT
                ? TimeSql.fromNanos(sql)
                : column().type().cast(sql);
    }

    String described() {
        return kind.words() + (kind == UdfType.DECIMAL ? " of scale " + scale : "");
    }
}
