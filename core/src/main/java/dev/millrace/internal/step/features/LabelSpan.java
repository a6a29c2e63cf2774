package dev.millrace.internal.step.features;

import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.base.error.SourceText;
import dev.millrace.internal.plan.LabelLookahead;
import dev.millrace.internal.plan.PlanningContext;
import dev.millrace.internal.plan.time.Interval;
import dev.millrace.internal.plan.time.WindowBound;
import dev.millrace.internal.sql.TimeSql;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * How far a label looks past its row, and the tables whose ends decide whether it is known yet.
 *
 * @param end the end of the span, plus any {@code wait} that is given
 * @param overhang where the span's last event may be a date that ends after the span does, the last instant of that day
 * @param source where the lookahead is written
 */
record LabelSpan(
        WindowBound end, Optional<WindowBound> overhang, List<EventTable> tables, Wait waiting, SourceText source)
        implements LabelLookahead {
    /** How long a label waits for events that become known late. */
    enum Wait {
        /** It reads no such events, or only those that are known at its end. */
        NEVER,
        /** For as long as the user says. */
        GIVEN,
        /** For the longest delay of its one table, so that every event counts. */
        LONGEST_DELAY
    }

    /** The nanoseconds that the label waits past its {@link #end}. */
    long delay(PlanningContext planning) {
        return waiting == Wait.LONGEST_DELAY ? tables.get(0).arrivals(planning).longestDelay() : 0;
    }

    /** The times of the rows whose label, with this delay, depends on something after an instant. */
    List<Interval> timesPast(long instant, long delay, ZoneId zone) {
        return Interval.union(Stream.concat(Stream.of(end), overhang.stream())
                .flatMap(last -> last.plus(delay).timesPast(instant, zone).stream()));
    }

    List<TableWatermark> watermark(PlanningContext planning) {
        return Lists.map(
                tables, table -> waiting == Wait.NEVER ? table.watermark(planning) : table.arrivalWatermark(planning));
    }

    @Override
    public boolean reachesAsFarAs(LabelLookahead other) {
        return other instanceof LabelSpan span
                && end.equals(span.end)
                && overhang.equals(span.overhang)
                && awaitedTable().equals(span.awaitedTable());
    }

    private Optional<String> awaitedTable() {
        return waiting == Wait.LONGEST_DELAY ? Optional.of(tables.get(0).name()) : Optional.empty();
    }

    @Override
    public String reaches(PlanningContext planning, String nanos, long instant) {
        return Interval.anyHolds(timesPast(TimeSql.plus(instant, -1), delay(planning), planning.zone()), nanos);
    }
}
