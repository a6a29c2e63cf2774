package dev.millrace.internal.plan.time;

import dev.millrace.internal.plan.DurationLiteral;
import dev.millrace.internal.sql.Sql;
import dev.millrace.internal.sql.TimeSql;
import java.io.Serializable;
import java.time.ZoneId;
import java.util.OptionalLong;
import java.util.function.LongUnaryOperator;

/** A function from one instant to another. Instants are nanoseconds since the epoch, and saturate rather than overflow. */
public sealed interface TimeShift extends Serializable permits TimeShift.Shift, CalendarShift, PeriodMultiples {
    long from(long time, ZoneId zone);

    /** This shift for many instants in turn, on one thread. */
    LongUnaryOperator in(ZoneId zone);

    /** The nanoseconds by which this shift moves every instant, if it moves them all alike. */
    OptionalLong fixedShift(ZoneId zone);

    /** This shift in SQL. */
    String from(String nanos, TimeSql times);

    /** An interval that holds every instant that this shift leads to from within another, which is not empty. */
    default Interval from(Interval times, ZoneId zone) {
        return Interval.between(from(times.start(), zone), from(times.end() - 1, zone));
    }

    static TimeShift ahead(DurationLiteral span) {
        return by(span, 1);
    }

    static TimeShift days(int days) {
        return new CalendarShift(0, days);
    }

    static TimeShift back(DurationLiteral span) {
        return by(span, -1);
    }

    private static TimeShift by(DurationLiteral span, int sign) {
        return span.unit().isDateBased() && span.amount() > 0
                ? new CalendarShift(sign * span.months(), sign * span.days())
                : new Shift(sign * span.nanos());
    }

    record Shift(long nanos) implements TimeShift {
        @Override
        public long from(long time, ZoneId zone) {
            return TimeSql.plus(time, nanos);
        }

        @Override
        public LongUnaryOperator in(ZoneId zone) {
            return time -> TimeSql.plus(time, nanos);
        }

        @Override
        public OptionalLong fixedShift(ZoneId zone) {
            return OptionalLong.of(nanos);
        }

        @Override
        public String from(String time, TimeSql times) {
            long end = nanos < 0 ? Long.MIN_VALUE : Long.MAX_VALUE;
            return "CASE WHEN " + time + (nanos < 0 ? " < " : " > ") + Sql.bigint(end - nanos) + " THEN "
                    + Sql.bigint(end) + " ELSE " + time + " + " + Sql.bigint(nanos) + " END";
        }
    }
}
