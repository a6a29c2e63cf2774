package dev.millrace.sql;

import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;

/**
 * SQL for moving between DuckDB's time types without losing a nanosecond or the pipeline's zone.
 *
 * <p>DuckDB's own casts will not do: those to microseconds round, and those to {@code TIMESTAMPTZ_NS} ignore the zone.
 */
public record Times(ZoneId zone) {
    private static final long NANOS_IN_SECOND = 1_000_000_000L;

    /** Nanoseconds since the epoch, held at the ends of that range. */
    public static long nanos(Instant instant) {
        if (instant.getEpochSecond() <= Long.MIN_VALUE / NANOS_IN_SECOND - 1) {
            return Long.MIN_VALUE;
        }
        if (instant.getEpochSecond() >= Long.MAX_VALUE / NANOS_IN_SECOND) {
            return Long.MAX_VALUE;
        }
        return instant.getEpochSecond() * NANOS_IN_SECOND + instant.getNano();
    }

    /** The sum, held at the ends of the range. */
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
        // Going through a zone costs ten times as much as reading the column.
        String instant = isUtc() ? sql : toInstant(sql, type);
        // epoch_ns fails on a file's statistics if they hold a distant time, even once that row is filtered out.
        return type.hasNanos() ? "epoch_ns(" + instant + ")" : "(epoch_us(" + instant + ") * 1000)";
    }

    /** A value as another type of its family. */
    public String convert(String sql, SqlType from, SqlType to) {
        if (from.equals(to)) {
            return sql;
        }
        return to.equals(SqlType.INSTANT_NANOS) && from.isTemporal() ? to.cast(toInstant(sql, from)) : to.cast(sql);
    }

    /** A timestamp as ISO 8601 text with an offset. */
    public String toIso(String sql, SqlType type) {
        if (isUtc() && !type.equals(SqlType.INSTANT_NANOS)) {
            String clock = type.isLocalTime() ? sql : "make_timestamp(epoch_us(" + sql + "))";
            return "CASE WHEN isfinite(" + sql + ") THEN replace(" + clock + "::VARCHAR, ' ', 'T') || 'Z' ELSE " + sql
                    + "::VARCHAR END";
        }
        String offset = isUtc() ? "'Z'" : "'\\1:00'";
        return "regexp_replace(replace(" + toInstant(sql, type) + "::VARCHAR, ' ', 'T'), '([-+]\\d\\d)$', " + offset
                + ")";
    }

    private String toInstant(String sql, SqlType type) {
        if (type.equals(SqlType.LOCAL_NANOS)) {
            return "timezone(" + Sql.text(zone.getId()) + ", " + sql + ")";
        }
        return type.equals(SqlType.INSTANT_NANOS) ? sql : SqlType.INSTANT.cast(sql);
    }

    public boolean isUtc() {
        return zone.normalized().equals(ZoneOffset.UTC);
    }
}
