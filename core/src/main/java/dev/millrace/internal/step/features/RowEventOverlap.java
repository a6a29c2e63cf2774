package dev.millrace.internal.step.features;

import dev.millrace.internal.plan.RowProvenance;
import dev.millrace.internal.plan.time.TimeColumn;
import java.util.Comparator;
import java.util.List;

/** How far a labelled row may itself be made of the events that its label reads. The label must leave those out. */
enum RowEventOverlap {
    /** The rows do not come from those events. */
    NONE,
    /** Each row is one of the events, or is made from one. */
    INSTANT,
    /** Each row has a date as its time, and may be made from all the events of that day. */
    DAY,
    /** A summary or a rounding lies between the rows and the events, so only the user knows how long a row lasts. */
    PERIOD,
    /** Each row stands for a week, a month or more, and has the first date of that period as its time. */
    DAYS;

    boolean startsAfterDay() {
        return this == DAY || this == DAYS;
    }

    static RowEventOverlap of(TimeColumn rows, List<EventTable> tables) {
        return tables.stream()
                .map(table -> of(rows, table))
                .max(Comparator.naturalOrder())
                .orElse(NONE);
    }

    static RowEventOverlap of(TimeColumn rows, EventTable events) {
        RowProvenance ofRows = rows.provenance();
        RowProvenance ofEvents = events.timeColumn().provenance();
        if (!ofRows.sharesEventsWith(ofEvents)) {
            return NONE;
        }
        List<RowProvenance.Period> own = ofRows.periodsBeyond(ofEvents);
        if (rows.isDate()) {
            return own.stream().anyMatch(RowProvenance.Period::exceedsDay) ? DAYS : DAY;
        }
        // An event that sums up a date starts no later than any row in it, so a span after the row leaves it out.
        boolean eventsArePeriods = !ofEvents.periodsBeyond(ofRows).isEmpty();
        return !own.isEmpty() || (eventsArePeriods && !events.timeColumn().isDate()) ? PERIOD : INSTANT;
    }
}
