package dev.millrace.internal.step.stream.book;

import dev.millrace.api.Columns;
import dev.millrace.api.In;
import dev.millrace.api.Out;
import dev.millrace.internal.sql.SqlType;
import java.io.Serializable;
import java.util.function.LongConsumer;
import java.util.function.LongSupplier;

/**
 * A column of prices or sizes. Whatever its type, a value is held as a long with the same order and sign, and comes back
 * exactly.
 */
record PriceOrSizeColumn(String column, SqlType type) implements Serializable {
    /**
     * Reads the column as ordered longs.
     *
     * @param role "price" or "size", for messages
     */
    LongSupplier reader(Columns columns, String role) {
        if (type.isInteger()) {
            In.OfLong in = columns.readLong(column);
            return () -> in.isNull() ? refuse(role, "null") : in.get();
        }
        if (type.isDecimal()) {
            In.OfDecimal in = columns.readDecimal(column, type.scale());
            return () -> in.isNull() ? refuse(role, "null") : in.unscaled();
        }
        In.OfDouble in = columns.readDouble(column);
        return () -> in.isNull() ? refuse(role, "null") : ordered(in.get(), role);
    }

    LongConsumer writer(Columns columns, String name) {
        if (type.isInteger()) {
            return columns.writeLong(name)::set;
        }
        if (type.isDecimal()) {
            return columns.writeDecimal(name, type.scale())::setUnscaled;
        }
        Out.OfDouble out = columns.writeDouble(name);
        return value -> out.set(Double.longBitsToDouble(flipIfNegative(value)));
    }

    private static long ordered(double value, String role) {
        // Adding zero turns -0.0 into 0.0.
        return Double.isFinite(value)
                ? flipIfNegative(Double.doubleToRawLongBits(value + 0.0))
                : refuse(role, Double.toString(value));
    }

    /** Makes the bits of negative doubles sort in numeric order. It is its own inverse. */
    private static long flipIfNegative(long bits) {
        return bits ^ ((bits >> 63) >>> 1);
    }

    private static long refuse(String role, String value) {
        throw new IllegalArgumentException("a " + role + " cannot be " + value);
    }
}
