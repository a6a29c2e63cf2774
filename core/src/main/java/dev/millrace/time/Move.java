package dev.millrace.time;

import dev.millrace.plan.Span;
import dev.millrace.sql.Sql;
import dev.millrace.sql.Times;
import java.io.Serializable;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;

/** One step from an instant to another. Instants are nanoseconds since the epoch, held at the ends of that range. */
public sealed interface Move extends Serializable permits Move.Shift, Move.Months, Multiples {
    long from(long time, ZoneId zone);

    /** The same step in SQL. */
    String from(String nanos, Times times);

    /** An interval that holds every instant that this step leads to from within another, which is not empty. */
    default Interval from(Interval times, ZoneId zone) {
        return Interval.between(from(times.start(), zone), from(times.end() - 1, zone));
    }

    static Move ahead(Span span) {
        return by(span, 1);
    }

    static Move back(Span span) {
        return by(span, -1);
    }

    private static Move by(Span span, int sign) {
        return span.months() > 0 ? new Months(sign * span.months()) : new Shift(sign * span.nanos());
    }

    record Shift(long nanos) implements Move {
        @Override
        public long from(long time, ZoneId zone) {
            return Times.plus(time, nanos);
        }

        @Override
        public String from(String time, Times times) {
            long end = nanos < 0 ? Long.MIN_VALUE : Long.MAX_VALUE;
            return "CASE WHEN " + time + (nanos < 0 ? " < " : " > ") + Sql.bigint(end - nanos) + " THEN "
                    + Sql.bigint(end) + " ELSE " + time + " + " + Sql.bigint(nanos) + " END";
        }
    }

    /**
     * Whole months of the calendar, to the same time of day. A day that the month lacks becomes its last, so a later
     * instant can lead to an earlier one: a month before 30 March at 01:00 is earlier than one before 29 March at 23:00.
     */
    record Months(int months) implements Move {
        /** Two changes in how far this step goes are never closer than this. */
        private static final long STRIDE = Duration.ofMinutes(30).toNanos();

        /** The least and greatest results for an interval come from within this of its ends, even where a zone skipped a day. */
        private static final long DISORDER = Duration.ofHours(50).toNanos();

        @Override
        public long from(long time, ZoneId zone) {
            return Times.nanos(LocalDateTime.ofInstant(Instant.EPOCH.plusNanos(time), zone)
                    .plusMonths(months)
                    .atZone(zone)
                    .withLaterOffsetAtOverlap()
                    .toInstant());
        }

        @Override
        public String from(String time, Times times) {
            String fraction = "((" + time + " % 1000 + 1000) % 1000)";
            return "(epoch_us(make_timestamptz((" + time + " - " + fraction + ") // 1000) + to_months(" + months
                    + ")) * 1000 + " + fraction + ")";
        }

        @Override
        public Interval from(Interval times, ZoneId zone) {
            long first = times.start();
            long last = times.end() - 1;
            return hull(first, Math.min(last, Times.plus(first, DISORDER)), zone)
                    .hull(hull(Math.max(first, Times.plus(last, -DISORDER)), last, zone));
        }

        private Interval hull(long first, long last, ZoneId zone) {
            long early = first;
            long fromEarly = from(early, zone);
            Interval hull = Interval.between(fromEarly, fromEarly);
            while (early < last) {
                long late = Math.min(last, Times.plus(early, STRIDE));
                long fromLate = from(late, zone);
                hull = hull.hull(Interval.between(fromEarly, Times.plus(fromEarly, late - early)))
                        .hull(Interval.between(Times.plus(fromLate, early - late), fromLate));
                early = late;
                fromEarly = fromLate;
            }
            return hull;
        }
    }
}
