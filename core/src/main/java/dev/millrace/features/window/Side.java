package dev.millrace.features.window;

import static java.util.stream.Collectors.joining;

import dev.millrace.plan.Part;
import dev.millrace.sql.Query;
import dev.millrace.sql.Sql;
import java.util.ArrayList;
import java.util.List;

/** The events, or the rows that ask: some parts, and the extent of each. */
public record Side(List<Part> parts, List<Extent> extents) {
    /** The rows of one part that lie in some intervals. */
    record Reading(int part, List<Interval> intervals, long rows) {}

    long estimate(Interval interval) {
        long rows = 0;
        for (Extent extent : extents) {
            rows += extent.span().overlaps(interval) ? extent.estimate(interval) : 0;
        }
        return rows;
    }

    long estimate(List<Interval> intervals) {
        return intervals.stream().mapToLong(this::estimate).sum();
    }

    /** A part of an interval that holds all the rows that the interval does. It is empty if they are known to be none. */
    Interval narrow(Interval interval) {
        long start = Long.MAX_VALUE;
        long end = Long.MIN_VALUE;
        for (Extent extent : extents) {
            Interval held = extent.narrow(interval);
            if (!held.isEmpty()) {
                start = Math.min(start, held.start());
                end = Math.max(end, held.end());
            }
        }
        return new Interval(start, end);
    }

    /** What to read for the rows in some intervals. Each is clipped to its part, so that it changes only when the part does. */
    List<Reading> readings(List<Interval> intervals) {
        List<Reading> readings = new ArrayList<>();
        for (int part = 0; part < extents.size(); part++) {
            Extent extent = extents.get(part);
            List<Interval> held = intervals.stream()
                    .map(extent::narrow)
                    .filter(interval -> !interval.isEmpty())
                    .toList();
            if (!held.isEmpty()) {
                readings.add(new Reading(
                        part, held, held.stream().mapToLong(extent::estimate).sum()));
            }
        }
        return readings;
    }

    Query query(Reading reading) {
        Extent extent = extents.get(reading.part());
        Query rows = parts.get(reading.part()).query();
        if (extent.untimed() == 0 && reading.intervals().get(0).contains(extent.span())) {
            return rows;
        }
        return rows.where(reading.intervals().stream()
                .map(interval -> Extent.TIME.sql() + " BETWEEN " + Sql.bigint(interval.start()) + " AND "
                        + Sql.bigint(interval.end() - 1))
                .collect(joining(" OR ")));
    }
}
