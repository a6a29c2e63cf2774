package dev.millrace.internal.plan.time;

import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.sql.TimeSql;
import dev.millrace.internal.sql.ZoneOffsets;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.LongUnaryOperator;
import java.util.stream.Stream;

/**
 * Whole months or days of the calendar, to the same time of day. A day that the month lacks becomes its last. A time that
 * a clock change repeats is the later one, and one that it skips moves forward by the change.
 *
 * <p>So a later instant can lead to an earlier one: a month before 30 March at 01:00 is earlier than a month before
 * 29 March at 23:00.
 */
record CalendarShift(int months, int days) implements TimeShift {
    private static final long DAY_SECONDS = 86_400;

    /** The extreme results for an interval come from instants this close to its ends, even where a zone skipped a day. */
    private static final long MAX_DISORDER = Duration.ofHours(50).toNanos();

    /** The furthest from its start that an instant can end up when it is shifted and then shifted back. */
    private static final long MAX_ROUND_TRIP_ERROR = Duration.ofDays(6).toNanos();

    /** The instants [start, end), which all move by the same nanoseconds. */
    private record Segment(long start, long end, long shift) {}

    @Override
    public long from(long time, ZoneId zone) {
        return TimeSql.plus(time, segmentAt(time, ZoneOffsets.of(zone)).shift());
    }

    @Override
    public LongUnaryOperator in(ZoneId zone) {
        ZoneOffsets offsets = ZoneOffsets.of(zone);
        return new LongUnaryOperator() {
            private Segment last = segmentAt(0, offsets);

            @Override
            public long applyAsLong(long time) {
                if (time < last.start() || time >= last.end()) {
                    last = segmentAt(time, offsets);
                }
                return TimeSql.plus(time, last.shift());
            }
        };
    }

    @Override
    public OptionalLong fixedShift(ZoneId zone) {
        return months == 0 && zone.getRules().isFixedOffset()
                ? OptionalLong.of(Duration.ofDays(days).toNanos())
                : OptionalLong.empty();
    }

    /** The interval is added to the local time, since DuckDB's own sum can give the earlier of a repeated time. */
    @Override
    public String from(String time, TimeSql times) {
        OptionalLong fixed = fixedShift(times.zone());
        if (fixed.isPresent()) {
            return new Shift(fixed.getAsLong()).from(time, times);
        }
        String fraction = "((" + time + " % 1000 + 1000) % 1000)";
        return "(epoch_us((make_timestamptz((" + time + " - " + fraction + ") // 1000)::TIMESTAMP + to_months(" + months
                + ") + to_days(" + days + "))::TIMESTAMPTZ) * 1000 + " + fraction + ")";
    }

    @Override
    public Interval from(Interval times, ZoneId zone) {
        Interval early = times.intersect(Interval.between(times.start(), TimeSql.plus(times.start(), MAX_DISORDER)));
        Interval late = times.intersect(Interval.between(TimeSql.plus(times.last(), -MAX_DISORDER), times.last()));
        return Stream.of(early, late)
                .flatMap(end -> segments(end, zone).stream())
                .map(segment -> Interval.between(
                        TimeSql.plus(segment.start(), segment.shift()),
                        TimeSql.plus(segment.end() - 1, segment.shift())))
                .reduce(Interval::hull)
                .orElseThrow();
    }

    /** Every way in which the result of this shift passes an instant within {@code bounds}, as time goes on. */
    List<WindowEdgeCrossing> crossings(Interval bounds, ZoneId zone) {
        Interval near = new CalendarShift(-months, -days).from(bounds, zone);
        List<WindowEdgeCrossing> crossings = new ArrayList<>();
        Segment before = null;
        Interval widened = new Interval(
                TimeSql.plus(near.start(), -MAX_ROUND_TRIP_ERROR), TimeSql.plus(near.end(), MAX_ROUND_TRIP_ERROR));
        for (Segment segment : segments(widened, zone)) {
            long first = TimeSql.plus(segment.start(), segment.shift());
            if (before != null) {
                long previous = TimeSql.plus(before.end() - 1, before.shift());
                Interval jumped = Interval.between(Math.min(previous, first) + 1, Math.max(previous, first));
                crossings.add(new WindowEdgeCrossing(jumped, 0, segment.start()));
            }
            crossings.add(new WindowEdgeCrossing(
                    new Interval(first + 1, TimeSql.plus(segment.end(), segment.shift())), 1, -segment.shift()));
            before = segment;
        }
        return Lists.filter(crossings, crossing -> crossing.bounds().overlaps(bounds));
    }

    /** The longest segments that tile an interval. */
    private List<Segment> segments(Interval times, ZoneId zone) {
        ZoneOffsets offsets = ZoneOffsets.of(zone);
        List<Segment> segments = new ArrayList<>();
        for (long time = times.start(); time < times.end(); ) {
            Segment next = segmentAt(time, offsets);
            int last = segments.size() - 1;
            long start = last >= 0 && segments.get(last).shift() == next.shift()
                    ? segments.remove(last).start()
                    : time;
            time = Math.min(next.end(), times.end());
            segments.add(new Segment(start, time, next.shift()));
        }
        return segments;
    }

    private Segment segmentAt(long time, ZoneOffsets zone) {
        long second = Math.floorDiv(time, 1_000_000_000L);
        int era = zone.eraAt(second);
        long offset = zone.offset(era);
        long start = zone.start(era);
        long end = zone.start(era + 1);
        long toLocalTarget = offset + days * DAY_SECONDS;
        if (months != 0) {
            long day = Math.floorDiv(second + offset, DAY_SECONDS);
            toLocalTarget += (LocalDate.ofEpochDay(day).plusMonths(months).toEpochDay() - day) * DAY_SECONDS;
            start = Math.max(start, day * DAY_SECONDS - offset);
            end = Math.min(end, (day + 1) * DAY_SECONDS - offset);
        }
        int target = zone.eraAtLocal(second + toLocalTarget);
        return new Segment(
                nanos(Math.max(start, zone.localStart(target) - toLocalTarget)),
                nanos(Math.min(end, zone.localStart(target + 1) - toLocalTarget)),
                nanos(toLocalTarget - zone.offset(target)));
    }

    private static long nanos(long seconds) {
        return TimeSql.nanos(Instant.ofEpochSecond(seconds));
    }
}
