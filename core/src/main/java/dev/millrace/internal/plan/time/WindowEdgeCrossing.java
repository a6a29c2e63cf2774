package dev.millrace.internal.plan.time;

import dev.millrace.internal.plan.DurationLiteral;
import java.time.ZoneId;
import java.util.List;

/**
 * One way in which a moving instant, such as the start of a window, passes a fixed instant, or bound. For each bound within
 * {@code bounds}, that happens at the time {@code slope * bound + intercept}.
 *
 * @param slope 1 where the instant moves with time, and 0 where it jumps over all these bounds at once
 */
public record WindowEdgeCrossing(Interval bounds, int slope, long intercept) {
    /**
     * When the instant that lies a span back passes the bounds within an interval. Where the calendar makes that instant
     * jump backwards, a bound is passed more than once.
     */
    public static List<WindowEdgeCrossing> behind(DurationLiteral span, Interval bounds, ZoneId zone) {
        return TimeShift.back(span) instanceof CalendarShift shift
                ? shift.crossings(bounds, zone)
                : List.of(new WindowEdgeCrossing(bounds, 1, span.nanos()));
    }
}
