package dev.millrace.features.window;

import dev.millrace.sql.Times;
import dev.millrace.time.Interval;
import java.io.Serializable;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;

/**
 * Which events a row sees, given its time.
 *
 * @param offset how far ahead of the row's time the window ends, in nanoseconds
 * @param dated whether the events have dates, and so are visible only once their day is over
 */
public record Window(long offset, long length, boolean inclusive, boolean dated) implements Serializable {
    public static final long ALL_HISTORY = -1;

    /** All that the rows which ask within an interval see. */
    Interval reach(Interval asked, ZoneId zone) {
        return new Interval(start(asked.start()), end(asked.end() - 1, zone));
    }

    /** The first instant in the window. */
    long start(long time) {
        return length == ALL_HISTORY ? Long.MIN_VALUE : Times.plus(time, offset - length + (inclusive ? 1 : 0));
    }

    /** The first instant past the window. */
    long end(long time, ZoneId zone) {
        if (dated) {
            LocalDate day = LocalDate.ofInstant(Instant.EPOCH.plusNanos(Times.plus(time, offset)), zone);
            return Times.nanos(day.atStartOfDay(zone).toInstant());
        }
        return Times.plus(time, offset + (inclusive ? 1 : 0));
    }
}
