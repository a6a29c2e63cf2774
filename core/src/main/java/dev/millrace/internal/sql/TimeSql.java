package dev.millrace.internal.sql;

import java.io.Serializable;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;

/**
 * SQL for moving between DuckDB's time types without losing a nanosecond or the pipeline's zone.
 *
 * <p>DuckDB's own casts will not do: those to microseconds round, and those to {@code TIMESTAMPTZ_NS} ignore the zone.
 *
 * @param repeatedTimes what becomes of a local time that a clock change repeats. DuckDB alone always takes the later instant
 */
public record TimeSql(ZoneId zone, RepeatedTimePolicy repeatedTimes) implements Serializable {
    /**
     * The SQL function that gives the first instant of a local day, in microseconds. It exists only if the zone is not
     * UTC.
     */
    public static final String DAY_START_FUNCTION = "millrace_day_start_us";

    private static final long NANOS_IN_SECOND = 1_000_000_000L;

    /** Nanoseconds since the epoch, clamped to the range of a long. */
    public static long nanos(Instant instant) {
        if (instant.getEpochSecond() <= Long.MIN_VALUE / NANOS_IN_SECOND - 1) {
            return Long.MIN_VALUE;
        }
        if (instant.getEpochSecond() >= Long.MAX_VALUE / NANOS_IN_SECOND) {
            return Long.MAX_VALUE;
        }
        return instant.getEpochSecond() * NANOS_IN_SECOND + instant.getNano();
    }

    /** The sum, clamped to the range of a long. */
    public static long plus(long time, long span) {
        long sum = time + span;
        return ((time ^ sum) & (span ^ sum)) >= 0 ? sum : span < 0 ? Long.MIN_VALUE : Long.MAX_VALUE;
    }

    public static String fromNanos(String nanos) {
        return "timezone('UTC', make_timestamp_ns(" + nanos + "))";
    }

    /** The nanoseconds that an instant lies past a whole microsecond. */
    public static String nanosPastMicro(String instantNanos) {
        return "((epoch_ns(" + instantNanos + ") % 1000 + 1000) % 1000)";
    }

    /** The last whole microsecond at or before an instant. */
    public static String floorToMicros(String instantNanos) {
        return "make_timestamptz((epoch_ns(" + instantNanos + ") - " + nanosPastMicro(instantNanos) + ") // 1000)";
    }

    /** Nanoseconds since the epoch. A date counts from its start. */
    public String toNanos(String sql, SqlType type) {
        if (type.equals(SqlType.NULL)) {
            return "NULL::BIGINT";
        }
        if (type.isLocalTime() && !isUtc()) {
            return type.hasNanos() ? instantTicks(sql, type) : "(" + instantTicks(sql, type) + " * 1000)";
        }
        if (type.equals(SqlType.DATE) && !isUtc()) {
            // Where the clocks repeat midnight, DuckDB's own cast gives the second.
            return "(" + DAY_START_FUNCTION + "(epoch_us(" + sql + ")) * 1000)";
        }
        // epoch_ns fails on a file's statistics if they hold a distant time, even once that row is filtered out.
        return type.hasNanos() ? "epoch_ns(" + sql + ")" : "(epoch_us(" + sql + ") * 1000)";
    }

    /** SQL that converts a value to another type of its family, such as from one kind of timestamp to another. */
    public String convert(String sql, SqlType from, SqlType to) {
        if (from.equals(to)) {
            return sql;
        }
        if (to.equals(SqlType.INSTANT_NANOS) && from.isTemporal()) {
            return to.cast(toInstant(sql, from));
        }
        return to.equals(SqlType.INSTANT) && from.isLocalTime() ? resolve(sql, from, to, to.cast(sql)) : to.cast(sql);
    }

    /** The same zone, with another rule for repeated times. */
    public TimeSql with(RepeatedTimePolicy other) {
        return new TimeSql(zone, other);
    }

    /** Whether a repeated time needs anything but DuckDB's own conversion. */
    public boolean resolvesRepeatedTimes() {
        return repeatedTimes != RepeatedTimePolicy.LATER && !isUtc();
    }

    /** Whether a repeated time in data stops the run. */
    public boolean refusesRepeatedTimes() {
        return repeatedTimes == RepeatedTimePolicy.FAIL && !isUtc();
    }

    public ZoneOffsets offsets() {
        return ZoneOffsets.of(zone);
    }

    /** The error message for a repeated local time, which follows the time itself. */
    public String repeatedTimeMessage() {
        return "happened twice in " + zone.getId() + ", as the clocks went back. " + RepeatedTimePolicy.REMEDY;
    }

    /** Nanoseconds since the epoch of a local time. One that is repeated is the later, unless the earlier was asked for. */
    public long nanosOf(LocalDateTime local) {
        ZonedDateTime earlier = local.atZone(zone);
        return nanos((repeatedTimes == RepeatedTimePolicy.EARLIER ? earlier : earlier.withLaterOffsetAtOverlap())
                .toInstant());
    }

    /** SQL for whether a timestamp with no offset is one that the clocks showed twice. Not for UTC. */
    public String isRepeated(String local, SqlType type) {
        return "(" + repeatedFunction(type.hasNanos()) + "(" + ticks(local, type) + ") = 1)";
    }

    /** The same for text, which is never repeated if an offset or a zone follows its time of day. */
    public String isRepeatedText(String text) {
        return "CASE WHEN " + isRepeated(tryCast(text, SqlType.LOCAL_NANOS), SqlType.LOCAL_NANOS)
                + " THEN NOT regexp_matches(" + text + ", ':[\\d.]+\\s*[-+A-Za-z]') END";
    }

    /** Text as an instant of some type, or null if it is none. */
    public String parse(String text, SqlType type) {
        return resolveText(text, type, tryCast(text, type));
    }

    /** SQL for the instant that some text means under {@code repeated_times}, given SQL for DuckDB's own reading of it. */
    public String resolveText(String text, SqlType type, String byDefault) {
        SqlType local = type.hasNanos() ? SqlType.LOCAL_NANOS : SqlType.LOCAL_TIME;
        return resolvesRepeatedTimes()
                ? "CASE WHEN " + isRepeatedText(text) + " THEN " + resolved(tryCast(text, local), local, type)
                        + " ELSE " + byDefault + " END"
                : byDefault;
    }

    /**
     * SQL for the instant that a local timestamp means under {@code repeated_times}, given SQL for DuckDB's own
     * conversion.
     */
    public String resolve(String local, SqlType from, SqlType to, String byDefault) {
        return resolvesRepeatedTimes()
                ? "CASE WHEN " + isRepeated(local, from) + " THEN " + resolved(local, from, to) + " ELSE " + byDefault
                        + " END"
                : byDefault;
    }

    private static String resolved(String local, SqlType from, SqlType to) {
        String ticks = instantTicks(local, from);
        if (to.hasNanos()) {
            return fromNanos(from.hasNanos() ? ticks : ticks + " * 1000");
        }
        return from.hasNanos() ? floorToMicros(fromNanos(ticks)) : "make_timestamptz(" + ticks + ")";
    }

    private static String tryCast(String text, SqlType type) {
        return "try_cast(" + text + " AS " + type.name() + ")";
    }

    private static String instantTicks(String local, SqlType type) {
        return instantFunction(type.hasNanos()) + "(" + ticks(local, type) + ")";
    }

    private static String ticks(String sql, SqlType type) {
        return (type.hasNanos() ? "epoch_ns(" : "epoch_us(") + sql + ")";
    }

    /**
     * The SQL function that converts a local time to an instant, in nanoseconds or microseconds. It exists only if the
     * zone is not UTC.
     */
    public static String instantFunction(boolean nanos) {
        return nanos ? "millrace_instant_ns" : "millrace_instant_us";
    }

    /** The function that gives 1 for a local time that is repeated, and 0 for any other. */
    public static String repeatedFunction(boolean nanos) {
        return nanos ? "millrace_repeated_ns" : "millrace_repeated_us";
    }

    /** A timestamp as ISO 8601 text with an offset. A time that the clocks skipped shows as the one that it stands for. */
    public String toIso(String sql, SqlType type) {
        SqlType shown = isUtc() ? type : type.hasNanos() ? SqlType.INSTANT_NANOS : SqlType.INSTANT;
        String value = convert(sql, type, shown);
        String clock = clock(value, shown);
        String byDefault = "replace(" + clock + "::VARCHAR, ' ', 'T')";
        // ISO's year 0 is 1 BC. No time with nanoseconds is that old.
        String ancient = "if(year(" + clock + ") < 0, '-', '') || printf('%04d', abs(year(" + clock
                + "))) || regexp_replace(" + clock + "::VARCHAR, '^\\d+(\\S+).* ', '\\1T')";
        String ofAnyYear =
                "if(" + value + " >= " + shown.cast("'0002-01-01'") + ", " + byDefault + ", " + ancient + ")";
        return withOffset(type.hasNanos() ? byDefault : ofAnyYear, value, shown);
    }

    /**
     * A timestamp as text for another database: the local time in the pipeline's zone, then the offset, which a column
     * with no zone ignores.
     */
    public String toSqlText(String sql, SqlType type) {
        return withOffset(clock(sql, type) + "::VARCHAR", sql, type);
    }

    private String withOffset(String clockText, String sql, SqlType type) {
        // isfinite does not take an instant with nanoseconds.
        String isFinite =
                type.equals(SqlType.INSTANT_NANOS) ? "epoch_ns(" + sql + ") IS NOT NULL" : "isfinite(" + sql + ")";
        return "CASE WHEN " + isFinite + " THEN " + clockText + " || " + (isUtc() ? "'Z'" : offset(sql, type))
                + " ELSE " + sql + "::VARCHAR END";
    }

    /** DuckDB's own text drops the seconds of an offset, which most zones once had. */
    private String offset(String sql, SqlType type) {
        String clock = clock(sql, type);
        String instant = toInstant(sql, type);
        String micros = type.hasNanos()
                ? "(epoch_ns(" + clock + ") - epoch_ns(" + instant + ")) // 1000"
                : "epoch_us(" + clock + ") - epoch_us(" + instant + ")";
        return "regexp_replace(replace('+' || to_microseconds(" + micros + ")::VARCHAR, '+-', '-'), ':00$', '')";
    }

    /** SQL for a timestamp's local time in the pipeline's zone. */
    private String clock(String sql, SqlType type) {
        if (type.isLocalTime()) {
            return sql;
        }
        if (isUtc()) {
            return (type.hasNanos() ? "make_timestamp_ns(epoch_ns(" : "make_timestamp(epoch_us(") + sql + "))";
        }
        return (type.hasNanos() ? SqlType.LOCAL_NANOS : SqlType.LOCAL_TIME).cast(sql);
    }

    private String toInstant(String sql, SqlType type) {
        if (type.equals(SqlType.LOCAL_NANOS)) {
            return resolve(sql, type, SqlType.INSTANT_NANOS, "timezone(" + Sql.text(zone.getId()) + ", " + sql + ")");
        }
        return type.equals(SqlType.INSTANT_NANOS) ? sql : convert(sql, type, SqlType.INSTANT);
    }

    /** An instant as text for a message, in the pipeline's zone and with its offset. */
    public String describe(long nanos) {
        return DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(
                Instant.EPOCH.plusNanos(nanos).atZone(zone));
    }

    public boolean isUtc() {
        return zone.normalized().equals(ZoneOffset.UTC);
    }
}
