package dev.millrace.internal.database;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.util.Locale;

/**
 * Converts what a driver gives, and changes no value. Where it would have to, it throws an {@code ArithmeticException}, a
 * {@code NumberFormatException} or a {@code DateTimeException}.
 */
final class LosslessConversions {
    /** A date, perhaps with a time, perhaps with an offset. */
    private static final DateTimeFormatter ISO = new DateTimeFormatterBuilder()
            .parseCaseInsensitive()
            .append(DateTimeFormatter.ISO_LOCAL_DATE)
            .optionalStart()
            .appendPattern("['T'][ ]")
            .append(DateTimeFormatter.ISO_LOCAL_TIME)
            .appendPattern("[ ][XXX][X]")
            .toFormatter(Locale.ROOT)
            .withResolverStyle(ResolverStyle.STRICT);

    private LosslessConversions() {}

    static <T> T as(Class<T> type, Object cell) {
        require(type.isInstance(cell));
        return type.cast(cell);
    }

    static boolean toBoolean(Object cell) {
        if (cell instanceof Boolean flag) {
            return flag;
        }
        long number = toLong(cell);
        require(number == 0 || number == 1);
        return number == 1;
    }

    static long toLong(Object cell) {
        return cell instanceof Long || cell instanceof Integer
                ? ((Number) cell).longValue()
                : number(cell).longValueExact();
    }

    static double toDouble(Object cell) {
        double real = as(Number.class, cell).doubleValue();
        require(isFloatingPoint(cell) || new BigDecimal(real).compareTo(number(cell)) == 0);
        return real;
    }

    static float toFloat(Object cell) {
        double real = toDouble(cell);
        require(Double.compare((float) real, real) == 0);
        return (float) real;
    }

    static LocalDate date(Object cell) {
        if (cell instanceof LocalDate date) {
            return date;
        }
        LocalDateTime time = localTime(cell);
        require(time.toLocalTime().equals(LocalTime.MIDNIGHT));
        return time.toLocalDate();
    }

    static LocalDateTime localTime(Object cell) {
        if (cell instanceof LocalDateTime time) {
            return time;
        }
        TemporalAccessor parsed = ISO.parse(as(String.class, cell));
        require(!parsed.isSupported(ChronoField.OFFSET_SECONDS));
        return parsed.isSupported(ChronoField.HOUR_OF_DAY)
                ? LocalDateTime.from(parsed)
                : LocalDate.from(parsed).atStartOfDay();
    }

    static OffsetDateTime instant(Object cell) {
        return cell instanceof OffsetDateTime time ? time : OffsetDateTime.parse(as(String.class, cell), ISO);
    }

    private static BigDecimal number(Object cell) {
        Number number = as(Number.class, cell);
        return isFloatingPoint(number) ? new BigDecimal(number.doubleValue()) : new BigDecimal(number.toString());
    }

    private static boolean isFloatingPoint(Object cell) {
        return cell instanceof Double || cell instanceof Float;
    }

    private static void require(boolean isExact) {
        if (!isExact) {
            throw new ArithmeticException("the value would change");
        }
    }
}
