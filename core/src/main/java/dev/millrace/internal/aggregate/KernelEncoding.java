package dev.millrace.internal.aggregate;

import dev.millrace.internal.sql.SqlType;
import dev.millrace.internal.sql.TimeSql;
import java.io.Serializable;

/**
 * How the values of an input cross between DuckDB and the kernels: as a type of one or two words that keeps their order.
 * Text, and whatever else has no such type, crosses as its rank among the task's values.
 */
public record KernelEncoding(SqlType value, SqlType type, boolean isCoded) implements Serializable {
    static final KernelEncoding COUNT = new KernelEncoding(SqlType.BIGINT, SqlType.BIGINT, false);

    /** The encoding of a type. Only values that are summed exactly may take two words. */
    static KernelEncoding of(SqlType value, boolean summed) {
        if (value.isReal()) {
            return new KernelEncoding(value, SqlType.DOUBLE, false);
        }
        if (value.isDecimal() && (value.precision() <= 18 || summed)) {
            return new KernelEncoding(value, SqlType.decimal(value.precision() <= 18 ? 18 : 38, value.scale()), false);
        }
        if (value.fitsBigint() || value.equals(SqlType.BOOLEAN) || value.equals(SqlType.INSTANT_NANOS)) {
            return new KernelEncoding(value, SqlType.BIGINT, false);
        }
        if (value.equals(SqlType.INSTANT) || value.equals(SqlType.LOCAL_NANOS)) {
            return new KernelEncoding(value, value, false);
        }
        return value.isTemporal()
                ? new KernelEncoding(value, SqlType.LOCAL_TIME, false)
                : new KernelEncoding(value, SqlType.BIGINT, true);
    }

    public int words() {
        return type.precision() > 18 ? 2 : 1;
    }

    public String encode(String sql) {
        return value.equals(SqlType.INSTANT_NANOS) ? "epoch_ns(" + sql + ")" : type.cast(sql);
    }

    public String decode(String sql) {
        return value.equals(SqlType.INSTANT_NANOS) ? TimeSql.fromNanos(sql) : value.cast(sql);
    }
}
