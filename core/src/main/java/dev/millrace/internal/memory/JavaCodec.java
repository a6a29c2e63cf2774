package dev.millrace.internal.memory;

import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.SqlType;
import dev.millrace.internal.sql.TimeSql;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.HexFormat;

/** How the values of a SQL type cross to Java and back: each as a 64-bit word or as text, and without loss. */
enum JavaCodec {
    INTEGER(Long.class, SqlType.BIGINT),
    REAL(Double.class, SqlType.DOUBLE),
    BOOLEAN(Boolean.class, SqlType.BIGINT),
    DATE(LocalDate.class, SqlType.BIGINT),
    MICROS(Instant.class, SqlType.BIGINT),
    NANOS(Instant.class, SqlType.BIGINT),
    DECIMAL(BigDecimal.class, SqlType.TEXT),
    BYTES(byte[].class, SqlType.TEXT),
    /** Also every type that Java has no class for, such as a list or a shape. */
    TEXT(String.class, SqlType.TEXT);

    static final SqlType BLOB = new SqlType("BLOB");

    private static final long MICROS_IN_SECOND = 1_000_000;

    private final Class<?> javaType;
    private final String wire;

    JavaCodec(Class<?> javaType, SqlType wire) {
        this.javaType = javaType;
        this.wire = wire.name();
    }

    static JavaCodec of(SqlType type) {
        if (type.isNumber()) {
            return type.isInteger() ? INTEGER : type.isReal() ? REAL : DECIMAL;
        }
        if (type.isTemporal()) {
            return type.equals(SqlType.DATE) ? DATE : type.hasNanos() ? NANOS : MICROS;
        }
        return type.equals(SqlType.BOOLEAN) ? BOOLEAN : type.equals(BLOB) ? BYTES : TEXT;
    }

    Class<?> javaType() {
        return javaType;
    }

    SqlType wire() {
        return new SqlType(wire);
    }

    boolean isText() {
        return this == DECIMAL || this == BYTES || this == TEXT;
    }

    /** SQL for a column as it crosses. */
    String encode(Column column, TimeSql times) {
        String sql = column.sql();
        return wire().cast(
                        switch (this) {
                            case DATE -> sql + " - DATE '1970-01-01'";
                            case MICROS -> "epoch_us(" + times.convert(sql, column.type(), SqlType.INSTANT) + ")";
                            case NANOS -> times.toNanos(sql, column.type());
                            case BYTES -> "hex(" + sql + ")";
                            default -> sql;
                        });
    }

    /** The type that values come back as, if they left as {@code type}. */
    SqlType decoded(SqlType type) {
        return switch (this) {
            case INTEGER, REAL -> wire();
            case MICROS -> SqlType.INSTANT;
            case NANOS -> SqlType.INSTANT_NANOS;
            case TEXT -> type.equals(SqlType.NULL) ? type : SqlType.TEXT;
            default -> type;
        };
    }

    /** SQL for a value that has crossed, to be cast to its {@link #decoded} type. */
    String decode(String sql) {
        return switch (this) {
            case DATE -> "DATE '1970-01-01' + " + SqlType.INTEGER.cast(sql);
            case MICROS -> "make_timestamptz(" + sql + ")";
            case NANOS -> TimeSql.fromNanos(sql);
            case BYTES -> "unhex(" + sql + ")";
            default -> sql;
        };
    }

    Object fromWord(long word) {
        return switch (this) {
            case REAL -> Double.valueOf(Double.longBitsToDouble(word));
            case BOOLEAN -> Boolean.valueOf(word != 0);
            case DATE -> LocalDate.ofEpochDay(word);
            case MICROS -> Instant.EPOCH.plus(word, ChronoUnit.MICROS);
            case NANOS -> Instant.ofEpochSecond(0, word);
            default -> Long.valueOf(word);
        };
    }

    Object fromText(String text) {
        return this == DECIMAL
                ? new BigDecimal(text)
                : this == BYTES ? HexFormat.of().parseHex(text) : text;
    }

    /** @throws ArithmeticException if a word cannot hold the value */
    long toWord(Object value) {
        return switch (this) {
            case REAL -> Double.doubleToRawLongBits(((Number) value).doubleValue());
            case BOOLEAN -> (Boolean) value ? 1 : 0;
            case DATE -> Math.toIntExact(((LocalDate) value).toEpochDay());
            case MICROS -> ticks((Instant) value, MICROS_IN_SECOND);
            case NANOS -> ticks((Instant) value, 1000 * MICROS_IN_SECOND);
            default -> ((Number) value).longValue();
        };
    }

    private static long ticks(Instant instant, long inSecond) {
        return Math.addExact(
                Math.multiplyExact(instant.getEpochSecond(), inSecond),
                instant.getNano() / (1000 * MICROS_IN_SECOND / inSecond));
    }

    static String toText(Object value) {
        if (value instanceof byte[] bytes) {
            return HexFormat.of().formatHex(bytes);
        }
        return value instanceof BigDecimal decimal
                ? decimal.toPlainString()
                : value instanceof Enum<?> constant ? constant.name() : value.toString();
    }
}
