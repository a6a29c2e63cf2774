package dev.millrace.internal.udf;

import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.SqlType;
import dev.millrace.internal.vector.ColumnVector;
import dev.millrace.internal.vector.VectorCodec;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** The rules for the six types that the user's Java can declare a column as. */
public final class UdfTypes {
    private static final long MAX_UNSCALED = 999_999_999_999_999_999L;

    private UdfTypes() {}

    /** The type of a declared decimal, whose digits fit in a long. */
    static SqlType decimal(String name, int scale) {
        if (scale < 0 || scale > VectorCodec.WORD_DIGITS) {
            throw new IllegalArgumentException(
                    "the scale of '" + name + "' must be from 0 to " + VectorCodec.WORD_DIGITS + ", not " + scale);
        }
        return SqlType.decimal(VectorCodec.WORD_DIGITS, scale);
    }

    static boolean canRead(SqlType declared, SqlType actual) {
        return actual.equals(SqlType.NULL)
                || switch (VectorCodec.of(declared).kind()) {
                    case INTEGER -> actual.isInteger();
                    case REAL -> actual.isNumber();
                    case DECIMAL -> actual.isInteger() || (actual.isDecimal() && actual.scale() <= declared.scale());
                    case TIMESTAMP -> actual.isTemporal();
                    case TEXT -> actual.isText();
                    default -> actual.equals(declared);
                };
    }

    /** The values of a declared type, for a message. */
    static String describe(SqlType declared) {
        return switch (VectorCodec.of(declared).kind()) {
            case REAL -> "numbers";
            case DECIMAL -> "decimals of scale " + declared.scale();
            case TEXT -> "text";
            default -> declared + "s";
        };
    }

    /** Sets a value from the user's code. If the column cannot hold it exactly, the exception says so in the user's terms. */
    public static void set(ColumnVector vector, int row, @Nullable Object value) {
        try {
            vector.set(row, value);
        } catch (ArithmeticException | ClassCastException inexact) {
            throw cannotHold(vector.column(), value);
        }
    }

    static void setUnscaled(ColumnVector vector, int row, long digits) {
        if (digits > MAX_UNSCALED || digits < -MAX_UNSCALED) {
            Column column = vector.column();
            throw cannotHold(column, BigDecimal.valueOf(digits, column.type().scale()));
        }
        vector.setLong(row, digits);
    }

    private static IllegalArgumentException cannotHold(Column column, @Nullable Object value) {
        return new IllegalArgumentException(
                "'" + column.name() + "' holds " + describe(column.type()) + ", and cannot hold " + value + " exactly");
    }
}
