package dev.millrace.internal.database;

import dev.millrace.error.MillraceException;
import dev.millrace.internal.base.text.Words;
import dev.millrace.internal.duckdb.ArrayColumn;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.Sql;
import dev.millrace.internal.sql.SqlType;
import dev.millrace.internal.sql.TimeSql;
import dev.millrace.result.SourceLocation;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.Year;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The values of one column of a block, on their way from a driver to DuckDB: each as a 64-bit word, or as text. */
final class FetchedColumn {
    private static final int STRING_BYTES = 48;

    private final DatabaseColumn remote;
    private final SourceLocation place;
    private final TimeSql times;
    private final Column column;
    private final boolean isText;
    private final boolean hasNanos;
    private final int scale;
    private final int wholeDigits;
    private final List<@Nullable String> texts = new ArrayList<>();
    private final BitSet nulls = new BitSet();
    private long[] words = new long[0];
    private int size;

    /** @param place what to blame for a value that does not fit */
    FetchedColumn(DatabaseColumn remote, SourceLocation place, TimeSql times) {
        this.times = times;
        this.remote = remote;
        this.place = place;
        this.column = remote.column();
        this.isText = Set.of(
                        DatabaseValueType.UNSIGNED,
                        DatabaseValueType.DECIMAL,
                        DatabaseValueType.BYTES,
                        DatabaseValueType.TEXT,
                        DatabaseValueType.PADDED,
                        DatabaseValueType.OTHER)
                .contains(remote.kind());
        this.hasNanos = column.type().hasNanos();
        this.scale = column.type().scale();
        this.wholeDigits = column.type().precision() - scale;
    }

    Column column() {
        return column;
    }

    /** Takes a {@link Dialect#cell}, and returns about how many bytes it holds for it. */
    long add(@Nullable Object cell) {
        nulls.set(size++, cell == null);
        if (!isText && size > words.length) {
            words = Arrays.copyOf(words, Math.max(16, 2 * size));
        }
        if (cell == null) {
            if (isText) {
                texts.add(null);
            }
            return Long.BYTES;
        }
        try {
            if (isText) {
                String text = text(cell);
                texts.add(text);
                return STRING_BYTES + 2L * text.length();
            }
            words[size - 1] = word(cell);
            return Long.BYTES;
        } catch (ArithmeticException | NumberFormatException | DateTimeException inexact) {
            throw unfit(cell);
        }
    }

    private String text(Object cell) {
        return switch (remote.kind()) {
            case BYTES -> HexFormat.of().formatHex(LosslessConversions.as(byte[].class, cell));
            case DECIMAL ->
                LosslessConversions.decimal(cell, wholeDigits, scale).toPlainString();
            case PADDED -> unpadded(LosslessConversions.as(String.class, cell));
            default -> LosslessConversions.as(String.class, cell);
        };
    }

    /** Only spaces are padding. Tabs and line ends are part of the value. */
    private static String unpadded(String text) {
        int end = text.length();
        while (end > 0 && text.charAt(end - 1) == ' ') {
            end--;
        }
        return text.substring(0, end);
    }

    private long word(Object cell) {
        return switch (remote.kind()) {
            case BOOLEAN -> LosslessConversions.flag(cell) ? 1 : 0;
            case FLOAT -> Double.doubleToRawLongBits(LosslessConversions.single(cell));
            case DOUBLE -> Double.doubleToRawLongBits(LosslessConversions.real(cell));
            case DATE -> days(LosslessConversions.date(cell));
            case LOCAL_TIME ->
                ticks(unrepeated(LosslessConversions.localTime(cell)).atOffset(ZoneOffset.UTC));
            case INSTANT -> ticks(LosslessConversions.instant(cell));
            default -> LosslessConversions.integer(cell);
        };
    }

    private LocalDateTime unrepeated(LocalDateTime time) {
        if (times.refusesOverlaps()
                && Math.abs(time.getYear()) != Year.MAX_VALUE
                && times.offsets().at(time.toEpochSecond(ZoneOffset.UTC)).isRepeated()) {
            throw MillraceException.failure(
                    place, "the value '" + time + "' in the column '" + column.name() + "' " + times.twice() + ".");
        }
        return time;
    }

    /** PostgreSQL's driver gives an infinity as the first or last value that Java has. It passes as the first or last word. */
    private static long days(LocalDate date) {
        return Math.abs(date.getYear()) == Year.MAX_VALUE ? infinity(date.getYear()) : date.toEpochDay();
    }

    private long ticks(OffsetDateTime time) {
        if (Math.abs(time.getYear()) == Year.MAX_VALUE) {
            return infinity(time.getYear());
        }
        if (!hasNanos && time.getNano() % 1000 != 0) {
            throw new ArithmeticException("it has nanoseconds");
        }
        return hasNanos
                ? Math.addExact(Math.multiplyExact(time.toEpochSecond(), 1_000_000_000), time.getNano())
                : Math.addExact(Math.multiplyExact(time.toEpochSecond(), 1_000_000), time.getNano() / 1000);
    }

    private static long infinity(int year) {
        return year > 0 ? Long.MAX_VALUE : Long.MIN_VALUE;
    }

    private MillraceException unfit(Object cell) {
        String value = Words.printable(ColumnMapping.shortened(
                cell instanceof byte[] bytes ? "x'" + HexFormat.of().formatHex(bytes) + "'" : cell.toString()));
        return MillraceException.failure(
                place,
                "the column '" + column.name() + "' is read as " + column.type() + ", which cannot hold " + value
                        + " exactly. Read a query that casts it, as to a double or to text.");
    }

    ArrayColumn offered(String name) {
        boolean isReal = column.type().isReal();
        return new ArrayColumn(
                new Column(name, isText ? SqlType.TEXT : isReal ? SqlType.DOUBLE : SqlType.BIGINT),
                isText ? List.of() : List.of(words),
                texts,
                nulls);
    }

    /** A select item for the column, from what was {@link #offered}. */
    String decode(String name) {
        SqlType type = column.type();
        String value = type.cast(
                switch (remote.kind()) {
                    case DATE -> "DATE '1970-01-01' + " + SqlType.INTEGER.cast(name);
                    case LOCAL_TIME -> (hasNanos ? "make_timestamp_ns(" : "make_timestamp(") + name + ")";
                    case INSTANT -> hasNanos ? TimeSql.fromNanos(name) : "make_timestamptz(" + name + ")";
                    case BYTES -> "unhex(" + name + ")";
                    default -> name;
                });
        return column.as(
                type.isTemporal()
                        ? "CASE " + name + " WHEN " + Sql.bigint(Long.MAX_VALUE) + " THEN " + type.cast("'infinity'")
                                + " WHEN " + Sql.bigint(Long.MIN_VALUE) + " THEN " + type.cast("'-infinity'")
                                + " ELSE " + value + " END"
                        : value);
    }
}
