package dev.millrace.internal.memory;

import dev.millrace.error.MillraceException;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.udf.Reflection;
import dev.millrace.internal.vector.ColumnVector;
import dev.millrace.internal.vector.VectorCodec;
import java.math.BigDecimal;
import java.util.HexFormat;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A read-only view of a vector as Java values.
 *
 * @param column as the table had it. The vector's type is its {@link JavaTypes#vectorType}
 */
public record JavaColumnView(Column column, ColumnVector vector, int size) {
    /** The class that its values have unless another is asked for. */
    public Class<?> javaType() {
        return VectorCodec.of(importedColumn().type()).javaType();
    }

    /** The column that it makes when it becomes the source of a table. */
    Column importedColumn() {
        return column.type().isDecimal() ? new Column(column.name(), column.type()) : vector.column();
    }

    /** A value as text, as a table prints it. */
    public @Nullable String text(int row) {
        Object value = vector.get(Objects.checkIndex(row, size));
        if (value instanceof String digits && column.type().isDecimal()) {
            // DuckDB leaves out the zero of 0.5 if the type has no whole digits.
            return new BigDecimal(digits).toPlainString();
        }
        return value instanceof byte[] bytes ? HexFormat.of().formatHex(bytes) : Objects.toString(value, null);
    }

    /** Gives each row's value as a type that the column fits. A null is refused if that type is primitive. */
    public IntFunction<@Nullable Object> as(Class<?> type) {
        UnaryOperator<Object> convert = JavaTypes.conversion(column, javaType(), type);
        boolean isDecimal = column.type().isDecimal();
        return row -> {
            Object value = vector.get(Objects.checkIndex(row, size));
            if (value == null && type.isPrimitive()) {
                throw MillraceException.failure("'" + column.name() + "' is null in row " + (row + 1) + ", which a "
                        + type + " cannot hold. Ask for "
                        + Reflection.boxed(type).getSimpleName() + " values, or use coalesce() or a filter.");
            }
            return value == null ? null : convert.apply(isDecimal ? new BigDecimal((String) value) : value);
        };
    }
}
