package dev.millrace.internal.step.features;

import dev.millrace.internal.plan.RowProvenance;
import dev.millrace.internal.plan.time.TimeColumn;
import java.util.Comparator;
import java.util.List;

/** How the rows that a label is for stand to the events that it reads. */
enum RowEventRelation {
    /** The rows do not come from those events. */
    NONE,
    /** Each row is one of the events, or is made from one. */
    INSTANT,
    /** The same for rows whose time is a date, which may each be made from all the events of that day. */
    DAY,
    /** A summary or a rounding lies between the rows and the events, so only the user knows how long a row lasts. */
    PERIOD,
    /** The same for rows whose time is the first date of a week, a month or more. */
    DAYS;

    boolean startsAfterDay() {
        return this == DAY || this == DAYS;
    }

    static RowEventRelation of(TimeColumn rows, List<EventTable> tables) {
        return tables.stream()
                .map(table -> of(rows, table))
                .max(Comparator.naturalOrder())
                .orElse(NONE);
    }

    static RowEventRelation of(TimeColumn rows, EventTable events) {
        RowProvenance ofRows =
                rows.schema().earlier().provenance().timedBy(rows.column().name());
        RowProvenance ofEvents = events.provenance();
        if (!ofRows.sharesEventsWith(ofEvents)) {
            return NONE;
        }
        List<RowProvenance.Period> own = ofRows.periodsBeyond(ofEvents);
        if (rows.isDate()) {
            return own.stream().anyMatch(RowProvenance.Period::exceedsDay) ? DAYS : DAY;
        }
        // An event that sums up a date starts no later than any row in it, so a span after the row leaves it out.
        return !own.isEmpty()
                        || (!ofEvents.periodsBeyond(ofRows).isEmpty()
                                && !events.clock().isDate())
                ? PERIOD
                : INSTANT;
    }
}
