package dev.millrace.time;

import static java.util.stream.Collectors.joining;

import dev.millrace.plan.Span;
import dev.millrace.sql.Query;
import dev.millrace.sql.SqlType;
import dev.millrace.sql.Times;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.stream.LongStream;

/**
 * The multiples of a period, numbered from the epoch. Days, weeks, months and years follow the calendar of the zone, with
 * weeks from Monday; shorter periods count from the Unix epoch. As a move, it leads to the last multiple not after an instant.
 */
public record Multiples(long amount, ChronoUnit unit) implements Move {
    public static final Multiples DAYS = new Multiples(1, ChronoUnit.DAYS);

    private static final LocalDate MONDAY_BEFORE_EPOCH = LocalDate.of(1969, 12, 29);

    public static Multiples of(Span period) {
        return period.months() > 0
                ? new Multiples(period.months(), ChronoUnit.MONTHS)
                : new Multiples(period.amount(), period.unit());
    }

    /** The instant of a multiple, in nanoseconds. */
    public long at(long index, ZoneId zone) {
        return unit.isDateBased()
                ? Times.nanos(
                        origin().plus(index * amount, unit).atStartOfDay(zone).toInstant())
                : Times.nanos(Instant.EPOCH.plus(index * amount, unit));
    }

    /** The first multiple at or after an instant. */
    public long firstFrom(long nanos, ZoneId zone) {
        long index = Math.floorDiv(nanos, usualNanos()) - 1;
        while (at(index, zone) < nanos) {
            index++;
        }
        return index;
    }

    @Override
    public long from(long time, ZoneId zone) {
        return unit.isDateBased()
                ? at(firstFrom(Times.plus(time, 1), zone) - 1, zone)
                : Times.plus(time, -Math.floorMod(time, usualNanos()));
    }

    @Override
    public String from(String time, Times times) {
        if (!unit.isDateBased()) {
            return floor(time, usualNanos());
        }
        String day = "make_timestamptz(" + floor(time, 1000) + " // 1000)::DATE";
        String origin = "DATE '" + origin() + "'";
        String first = unit == ChronoUnit.MONTHS
                ? origin + " + to_months(" + floor("date_diff('month', " + origin + ", " + day + ")", amount)
                        + "::INTEGER)"
                : origin + " + "
                        + floor(
                                "(" + day + " - " + origin + ")",
                                amount * unit.getDuration().toDays()) + "::INTEGER";
        return times.toNanos("(" + first + ")::DATE", SqlType.DATE);
    }

    /** The multiples [from, to) in the column {@code micros}, each with the one before it in {@code previous}. */
    public Query list(long from, long to, ZoneId zone) {
        if (!unit.isDateBased()) {
            long micros = usualNanos() / 1000;
            return Query.of(
                    "SELECT i * {} AS micros, micros - {} AS previous FROM range({}, {}) t(i)",
                    micros,
                    micros,
                    from,
                    to);
        }
        // Where a zone skipped a whole day, two multiples are the same instant.
        long[] distinct = LongStream.range(from, to)
                .filter(index -> at(index - 1, zone) < at(index, zone))
                .toArray();
        return Query.of(
                "SELECT unnest([{}]::BIGINT[]) AS micros, unnest([{}]::BIGINT[]) AS previous",
                micros(LongStream.of(distinct), zone),
                micros(LongStream.of(distinct).map(index -> index - 1), zone));
    }

    private String micros(LongStream indexes, ZoneId zone) {
        return indexes.mapToObj(index -> Long.toString(at(index, zone) / 1000)).collect(joining(", "));
    }

    private static String floor(String number, long step) {
        return "(" + number + " - (" + number + " % " + step + " + " + step + ") % " + step + ")";
    }

    private long usualNanos() {
        return unit.getDuration().multipliedBy(amount).toNanos();
    }

    private LocalDate origin() {
        return unit == ChronoUnit.WEEKS ? MONDAY_BEFORE_EPOCH : LocalDate.EPOCH;
    }
}
