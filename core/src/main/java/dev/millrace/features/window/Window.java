package dev.millrace.features.window;

import dev.millrace.time.Anchor;
import dev.millrace.time.Interval;
import java.io.Serializable;
import java.time.ZoneId;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Which events a row sees, given its time: those in [start, end) that have also arrived before the end.
 *
 * @param start null for all history
 */
public record Window(@Nullable Anchor start, Anchor end) implements Serializable {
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

    boolean onlyMovesForward() {
        return end.keepsOrder() && (start == null || start.keepsOrder());
    }
}
