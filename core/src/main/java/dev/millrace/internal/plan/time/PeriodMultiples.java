package dev.millrace.internal.plan.time;

import static java.util.stream.Collectors.joining;

import dev.millrace.internal.plan.DurationLiteral;
import dev.millrace.internal.sql.Query;
import dev.millrace.internal.sql.SqlType;
import dev.millrace.internal.sql.TimeSql;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.OptionalLong;
import java.util.function.LongUnaryOperator;
import java.util.stream.LongStream;

/**
 * The multiples of a period, numbered from the epoch. Days, weeks, months and years follow the calendar of the zone, with
 * weeks from Monday; shorter periods count from the Unix epoch. As a shift, it leads to the last multiple not after an instant.
 */
public record PeriodMultiples(long amount, ChronoUnit unit) implements TimeShift {
    public static final PeriodMultiples DAYS = new PeriodMultiples(1, ChronoUnit.DAYS);

    private static final int CACHED_MULTIPLES = 1024;
    private static final LocalDate MONDAY_BEFORE_EPOCH = LocalDate.of(1969, 12, 29);

    public static PeriodMultiples of(DurationLiteral period) {
        return period.months() > 0
                ? new PeriodMultiples(period.months(), ChronoUnit.MONTHS)
                : new PeriodMultiples(period.amount(), period.unit());
    }

    /** The instant of a multiple, in nanoseconds. */
    public long at(long index, ZoneId zone) {
        return unit.isDateBased()
                ? TimeSql.nanos(
                        origin().plus(index * amount, unit).atStartOfDay(zone).toInstant())
                : TimeSql.nanos(Instant.EPOCH.plus(index * amount, unit));
    }

    /** The first multiple at or after an instant. */
    public long firstFrom(long nanos, ZoneId zone) {
        return firstFrom(nanos, index -> at(index, zone));
    }

    private long firstFrom(long nanos, LongUnaryOperator instantOf) {
        long index = Math.floorDiv(nanos, usualNanos()) - 1;
        while (instantOf.applyAsLong(index) < nanos) {
            index++;
        }
        return index;
    }

    @Override
    public long from(long time, ZoneId zone) {
        return floor(time, index -> at(index, zone));
    }

    private long floor(long time, LongUnaryOperator instantOf) {
        return unit.isDateBased()
                ? instantOf.applyAsLong(firstFrom(TimeSql.plus(time, 1), instantOf) - 1)
                : TimeSql.plus(time, -Math.floorMod(time, usualNanos()));
    }

    /** The calendar is slow, so the instants of the multiples that were last used are kept. */
    @Override
    public LongUnaryOperator in(ZoneId zone) {
        long[] indexes = new long[unit.isDateBased() ? CACHED_MULTIPLES : 0];
        long[] instants = new long[indexes.length];
        Arrays.fill(indexes, Long.MIN_VALUE);
        LongUnaryOperator instantOf = index -> {
            int slot = Math.floorMod(index, CACHED_MULTIPLES);
            if (indexes[slot] != index) {
                indexes[slot] = index;
                instants[slot] = at(index, zone);
            }
            return instants[slot];
        };
        return time -> floor(time, instantOf);
    }

    @Override
    public OptionalLong fixedShift(ZoneId zone) {
        return OptionalLong.empty();
    }

    @Override
    public String from(String time, TimeSql times) {
        if (!unit.isDateBased()) {
            return floor(time, usualNanos());
        }
        String day = "make_timestamptz(" + floor(time, 1000) + " // 1000)::DATE";
        String origin = "DATE '" + origin() + "'";
        long days = amount * unit.getDuration().toDays();
        String offset = unit == ChronoUnit.MONTHS
                ? "to_months(" + floor("date_diff('month', " + origin + ", " + day + ")", amount) + "::INTEGER)"
                : floor("(" + day + " - " + origin + ")", days) + "::INTEGER";
        return times.toNanos("(" + origin + " + " + offset + ")::DATE", SqlType.DATE);
    }

    /** The multiples [from, to) in the column {@code micros}, each with the one before it in {@code previous}. */
    public Query list(long from, long to, ZoneId zone) {
        if (!unit.isDateBased()) {
            long micros = usualNanos() / 1000;
            String template = "SELECT i * {} AS micros, micros - {} AS previous FROM range({}, {}) t(i)";
            return Query.of(template, micros, micros, from, to);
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
        return unit.getDuration().toNanos() * amount;
    }

    private LocalDate origin() {
        return unit == ChronoUnit.WEEKS ? MONDAY_BEFORE_EPOCH : LocalDate.EPOCH;
    }
}
