package dev.millrace.internal.plan.time;

import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.plan.Part;
import dev.millrace.internal.plan.PlanningContext;
import dev.millrace.internal.sql.Column;
import java.util.ArrayList;
import java.util.List;

/** Cuts rows into slices of time, at instants that stay the same when later rows are added. */
public final class TimeSlices {
    private TimeSlices() {}

    /**
     * Parts that follow each other in time, each with about {@code rows} rows or fewer, in no order. No instant is cut in two.
     *
     * @param carried the columns of the parts, with {@link TimeExtent#TIME} among them
     */
    public static List<Part> of(PlanningContext planning, TimeIndexedParts indexed, List<Column> carried, long rows) {
        List<Interval> slices = new ArrayList<>();
        cut(indexed, indexed.narrow(Interval.ALL), rows, slices);
        List<TimeIndexedParts.Reading> readings = Lists.flatMap(slices, slice -> indexed.readings(List.of(slice)));
        TimeIndexedParts sorted = indexed.withScatteredPartsSorted(planning, "sort by time", readings, carried);
        return Lists.map(slices, sorted::read);
    }

    private static void cut(TimeIndexedParts indexed, Interval interval, long rows, List<Interval> slices) {
        if (interval.isEmpty()) {
            return;
        }
        if (interval.isInstant() || indexed.estimate(interval) <= rows) {
            slices.add(interval);
        } else {
            interval.halves().forEach(half -> cut(indexed, indexed.narrow(half), rows, slices));
        }
    }
}
