package dev.millrace.internal.step.features.window;

import dev.millrace.internal.plan.time.Interval;
import dev.millrace.internal.plan.time.WindowBound;
import java.io.Serializable;
import java.time.ZoneId;
import java.util.List;
import java.util.function.LongUnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Which events a row sees, given its time: those in [start, end) that have also arrived before {@code deadline}.
 *
 * @param start null for all history
 * @param deadline the end, except for a label, which may wait for late events
 */
public record Window(@Nullable WindowBound start, WindowBound end, WindowBound deadline) implements Serializable {
    public Window(@Nullable WindowBound start, WindowBound end) {
        this(start, end, end);
    }

    /** Where the start lies for the rows that ask within an interval. */
    Interval starts(Interval asked, ZoneId zone) {
        return start == null ? Interval.between(Long.MIN_VALUE, Long.MIN_VALUE) : start.from(asked, zone);
    }

    Interval ends(Interval asked, ZoneId zone) {
        return end.from(asked, zone);
    }

    LongUnaryOperator startIn(ZoneId zone) {
        return start == null ? time -> Long.MIN_VALUE : start.in(zone);
    }

    /** All that the rows which ask within an interval see. */
    Interval reach(Interval asked, ZoneId zone) {
        return new Interval(starts(asked, zone).start(), ends(asked, zone).last());
    }

    /** Those that the calendar may move backwards as time goes on. */
    List<WindowBound> unorderedAnchors(ZoneId zone) {
        return Stream.concat(Stream.ofNullable(start), Stream.of(end, deadline))
                .filter(anchor -> !anchor.keepsOrder(zone))
                .distinct()
                .toList();
    }
}
