package dev.millrace.internal.vector;

import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.SqlType;
import dev.millrace.internal.sql.TimeSql;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.Base64;

/** How a {@link ColumnVector} stores one SQL type: the SQL that converts to and from that form, and the Java values. */
public final class VectorCodec {
    /** The word for an infinite date or timestamp, negated for -infinity. An instant with nanoseconds has none. */
    public static final long INFINITY = Long.MAX_VALUE;

    /** The digits of a decimal that always fit in one word. */
    public static final int WORD_DIGITS = 18;

    private static final int TWO_WORD_DIGITS = 38;
    private static final long NANOS_IN_SECOND = 1_000_000_000;
    private static final String EPOCH = "DATE '1970-01-01'";

    /** The families of types, each of which has one stored form. */
    public enum Kind {
        /** 0 or 1. */
        BOOLEAN(Boolean.class),
        INTEGER(Long.class),
        /** The bits of a double. */
        REAL(Double.class),
        /** The digits without the point, in two words if there may be more than {@link #WORD_DIGITS}. */
        DECIMAL(BigDecimal.class),
        /** Days since 1970. */
        DATE(LocalDate.class),
        /** Microseconds since 1970, or nanoseconds if the type has them. A local time counts as if it were in UTC. */
        TIMESTAMP(Instant.class),
        /** Base64 text, as the driver passes no blob through a vector. */
        BYTES(byte[].class),
        /** Also any other type, such as a list or an integer wider than a long, as DuckDB prints it. */
        TEXT(String.class);

        private final Class<?> javaType;

        Kind(Class<?> javaType) {
            this.javaType = javaType;
        }
    }

    private final SqlType type;
    private final Kind kind;
    private final int precision;
    private final int scale;
    private final boolean hasNanos;

    private VectorCodec(SqlType type, Kind kind) {
        this.type = type;
        this.kind = kind;
        this.precision = type.precision();
        this.scale = type.scale();
        this.hasNanos = type.hasNanos();
    }

    public static VectorCodec of(SqlType type) {
        return new VectorCodec(type, kindOf(type));
    }

    private static Kind kindOf(SqlType type) {
        if (type.fitsBigint() || type.isReal() || type.isDecimal()) {
            return type.fitsBigint() ? Kind.INTEGER : type.isReal() ? Kind.REAL : Kind.DECIMAL;
        }
        if (type.isTemporal()) {
            return type.equals(SqlType.DATE) ? Kind.DATE : Kind.TIMESTAMP;
        }
        return type.equals(SqlType.BOOLEAN) ? Kind.BOOLEAN : type.equals(SqlType.BLOB) ? Kind.BYTES : Kind.TEXT;
    }

    public Kind kind() {
        return kind;
    }

    public Class<?> javaType() {
        return kind.javaType;
    }

    public boolean isText() {
        return kind == Kind.TEXT || kind == Kind.BYTES;
    }

    /** The words of each value, which are none for text. */
    public int width() {
        return isText() ? 0 : precision > WORD_DIGITS ? 2 : 1;
    }

    /** The type in which values cross to and from DuckDB. Its own vectors of that type hold the same words. */
    public SqlType storageType() {
        return switch (kind) {
            case BOOLEAN, INTEGER, DATE -> SqlType.BIGINT;
            case REAL -> SqlType.DOUBLE;
            case DECIMAL -> SqlType.decimal(width() == 1 ? WORD_DIGITS : TWO_WORD_DIGITS, scale);
            case TIMESTAMP ->
                type.isLocalTime()
                        ? (hasNanos ? SqlType.LOCAL_NANOS : SqlType.LOCAL_TIME)
                        : (hasNanos ? SqlType.BIGINT : SqlType.INSTANT);
            case BYTES, TEXT -> SqlType.TEXT;
        };
    }

    /** SQL for a column in the {@link #storageType}. The column may be of any type that converts to this codec's. */
    public String encode(Column source, TimeSql times) {
        String sql = source.sql();
        if (type.equals(SqlType.INSTANT_NANOS)) {
            return times.toNanos(sql, source.type());
        }
        return switch (kind) {
            case DATE ->
                "CASE %s WHEN 'infinity' THEN %s WHEN '-infinity' THEN %s ELSE %s - %s END"
                        .formatted(sql, INFINITY, -INFINITY, sql, EPOCH);
            case BYTES -> "to_base64(" + sql + ")";
            default -> times.convert(sql, source.type(), storageType());
        };
    }

    /** SQL for a value of this codec's type, from one of the {@link #storageType}. */
    public String decode(String sql) {
        if (type.equals(SqlType.INSTANT_NANOS)) {
            return TimeSql.fromNanos(sql);
        }
        return switch (kind) {
            case DATE ->
                "CASE %s WHEN %s THEN DATE 'infinity' WHEN %s THEN DATE '-infinity' ELSE %s + %s END"
                        .formatted(sql, INFINITY, -INFINITY, EPOCH, SqlType.INTEGER.cast(sql));
            case BYTES -> "from_base64(" + sql + ")";
            default -> type.equals(storageType()) ? sql : type.cast(sql);
        };
    }

    Object get(ColumnVector vector, int row) {
        return switch (kind) {
            case BOOLEAN -> Boolean.valueOf(vector.getLong(row) != 0);
            case INTEGER -> Long.valueOf(vector.getLong(row));
            case REAL -> Double.valueOf(vector.getDouble(row));
            case DECIMAL ->
                width() == 1
                        ? BigDecimal.valueOf(vector.getLong(row), scale)
                        : decimal(vector.getLong(row), vector.words()[1][row], scale);
            case DATE -> LocalDate.ofEpochDay(vector.getLong(row));
            case TIMESTAMP -> Instant.EPOCH.plus(vector.getLong(row), hasNanos ? ChronoUnit.NANOS : ChronoUnit.MICROS);
            case BYTES -> Base64.getDecoder().decode(vector.getText(row));
            case TEXT -> vector.getText(row);
        };
    }

    /** The decimal whose digits are a 128-bit integer. */
    public static BigDecimal decimal(long low, long high, int scale) {
        if (high == (low >> 63)) {
            return BigDecimal.valueOf(low, scale);
        }
        ByteBuffer digits = ByteBuffer.allocate(2 * Long.BYTES).putLong(high).putLong(low);
        return new BigDecimal(new BigInteger(digits.array()), scale);
    }

    void set(ColumnVector vector, int row, Object value) {
        switch (kind) {
            case BOOLEAN -> vector.setLong(row, (Boolean) value ? 1 : 0);
            case INTEGER -> vector.setLong(row, integer(value));
            case REAL -> vector.setDouble(row, ((Number) value).doubleValue());
            case DECIMAL ->
                setDecimal(vector, row, value instanceof BigDecimal exact ? exact : BigDecimal.valueOf(integer(value)));
            case DATE -> {
                // DuckDB holds a date in 32 bits.
                int days = Math.toIntExact(((LocalDate) value).toEpochDay());
                vector.setLong(row, days);
            }
            case TIMESTAMP -> vector.setLong(row, ticks((Instant) value));
            case BYTES -> vector.setText(row, Base64.getEncoder().encodeToString((byte[]) value));
            case TEXT -> vector.setText(row, (String) value);
        }
    }

    private static long integer(Object value) {
        return value instanceof Integer narrow ? narrow.longValue() : ((Long) value).longValue();
    }

    private void setDecimal(ColumnVector vector, int row, BigDecimal value) {
        BigDecimal shifted = value.scaleByPowerOfTen(scale);
        BigDecimal digits = shifted.scale() == 0 ? shifted : shifted.stripTrailingZeros();
        long length = (long) digits.precision() - digits.scale();
        if (digits.scale() > 0 || length > precision) {
            throw new ArithmeticException("it has too many digits");
        }
        long low = digits.longValue();
        vector.setLong(row, low);
        if (width() == 2) {
            vector.words()[1][row] = length <= WORD_DIGITS
                    ? low >> 63
                    : digits.toBigInteger().shiftRight(Long.SIZE).longValue();
        }
    }

    private long ticks(Instant time) {
        long seconds = time.getEpochSecond();
        long ticks = hasNanos
                ? Math.addExact(Math.multiplyExact(seconds, NANOS_IN_SECOND), time.getNano())
                : Math.addExact(Math.multiplyExact(seconds, NANOS_IN_SECOND / 1000), time.getNano() / 1000);
        if (Math.abs(ticks) == INFINITY || (!hasNanos && time.getNano() % 1000 != 0)) {
            throw new ArithmeticException("it is too distant or too precise");
        }
        return ticks;
    }
}
