package dev.millrace.features.window;

import dev.millrace.sql.SqlType;
import dev.millrace.sql.Times;

/**
 * How the values of an input cross between DuckDB and the kernels: as a type of one or two words that keeps their order.
 * Text, and whatever else has no such type, crosses as its rank among the task's values.
 */
public record Wire(SqlType value, SqlType type, boolean isCoded) {
    public static final Wire COUNT = new Wire(SqlType.BIGINT, SqlType.BIGINT, false);

    static Wire of(Program program, int input) {
        SqlType value = program.inputs().get(input);
        boolean summed = program.folds().stream()
                .anyMatch(fold -> fold.input() == input && fold.operation().kind() == Operation.Kind.EXACT_SUM);
        return of(value, summed);
    }

    /** The wire for a type. Values that are summed exactly may have any number of digits. */
    public static Wire of(SqlType value, boolean summed) {
        if (value.isReal()) {
            return new Wire(value, SqlType.DOUBLE, false);
        }
        if (value.isDecimal() && (value.precision() <= 18 || summed)) {
            return new Wire(value, SqlType.decimal(value.precision() <= 18 ? 18 : 38, value.scale()), false);
        }
        if (value.fitsBigint() || value.equals(SqlType.BOOLEAN) || value.equals(SqlType.INSTANT_NANOS)) {
            return new Wire(value, SqlType.BIGINT, false);
        }
        if (value.equals(SqlType.INSTANT) || value.equals(SqlType.LOCAL_NANOS)) {
            return new Wire(value, value, false);
        }
        return value.isTemporal() ? new Wire(value, SqlType.LOCAL_TIME, false) : new Wire(value, SqlType.BIGINT, true);
    }

    public int words() {
        return type.precision() > 18 ? 2 : 1;
    }

    public String encode(String sql) {
        return value.equals(SqlType.INSTANT_NANOS) ? "epoch_ns(" + sql + ")" : type.cast(sql);
    }

    public String decode(String sql) {
        return value.equals(SqlType.INSTANT_NANOS) ? Times.fromNanos(sql) : value.cast(sql);
    }
}
