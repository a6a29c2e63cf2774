package dev.millrace.internal.step.features.window;

import dev.millrace.internal.plan.time.Interval;
import dev.millrace.internal.plan.time.TimeIndexedParts;
import dev.millrace.internal.sql.TimeSql;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Cuts time into slices, each of which one task answers.
 *
 * <p>A task must read the events that an edge of some window sweeps over as the slice's rows ask. Those between the
 * edges are wholly inside or outside each window, so where they are many, it reads their summaries instead. A long
 * window, or all history, therefore costs a task no more memory than a short one. Events that may not have arrived yet
 * count as part of the edge.
 */
final class TimeSlicer {
    /** Halving a slice is worth this much more reading in all, for the sake of the other cores. */
    private static final double WORTHWHILE_OVERLAP = 1.25;

    /** The events of some stretch of time: those to read one by one, and those to read as summaries. */
    record Cover(List<Interval> raw, List<Interval> summarised) {}

    /** @param cells the 64-bit words that the task holds in memory, roughly */
    record Slice(Interval asked, Cover events, long cells) {}

    private final TimeIndexedParts events;
    private final TimeIndexedParts asks;
    private final FeaturePlan program;
    private final ZoneId zone;
    private final WindowTaskSizes limits;
    private final boolean seeksLastEvents;

    TimeSlicer(
            TimeIndexedParts events,
            TimeIndexedParts asks,
            FeaturePlan program,
            ZoneId zone,
            WindowTaskSizes limits) {
        this.events = events;
        this.asks = asks;
        this.program = program;
        this.zone = zone;
        this.limits = limits;
        this.seeksLastEvents = program.seeksLastEvents();
    }

    List<Slice> slices() {
        List<Slice> slices = new ArrayList<>();
        slice(asks.narrow(Interval.ALL), slices);
        return slices;
    }

    /** The latest value is usually a recent one. This is where to look for it, if that would read less than the slice does. */
    Optional<Interval> recent(Slice slice) {
        if (!seeksLastEvents) {
            return Optional.empty();
        }
        Interval asked = slice.asked();
        long end = program.windows().stream()
                .mapToLong(window -> window.ends(asked, zone).start())
                .min()
                .orElseThrow();
        Interval margin = new Interval(end, end);
        for (int bits = 0; bits < Long.SIZE - 1 && events.estimate(margin) < limits.marginRows(); bits++) {
            margin = new Interval(TimeSql.plus(end, -(1L << bits)), end);
        }
        Interval all = program.windows().stream()
                .map(window -> window.start() == null ? window.ends(asked, zone) : window.reach(asked, zone))
                .reduce(margin, Interval::hull);
        long raw = events.estimate(slice.events().raw());
        long recent = events.estimate(all);
        boolean saves = slice.events().summarised().isEmpty()
                ? (double) recent * WORTHWHILE_OVERLAP < (double) raw
                : recent <= raw + 4 * limits.marginRows();
        return saves ? Optional.of(all) : Optional.empty();
    }

    /** What the summary of an interval is made from. It depends on the events alone, so all slices share it. */
    Cover sourcesOfSummary(Interval interval) {
        if (interval.isInstant() || events.estimate(interval) <= limits.taskRows()) {
            return new Cover(List.of(interval), List.of());
        }
        Cover cover = new Cover(new ArrayList<>(), new ArrayList<>());
        interval.halves().forEach(half -> cover(events.narrow(half), half, cover));
        return cover;
    }

    private void slice(Interval asked, List<Slice> slices) {
        if (asked.isEmpty()) {
            return;
        }
        long rows = rows(asked);
        if (!asked.isInstant() && shouldHalve(asked, rows)) {
            asked.halves().forEach(half -> slice(asks.narrow(half), slices));
            return;
        }
        Cover cover = new Cover(new ArrayList<>(edges(asked)), new ArrayList<>());
        for (Interval gap : gaps(asked)) {
            if (isWorthSummarising(events.estimate(gap))) {
                cover(events.narrow(Interval.ALL), gap, cover);
            } else {
                cover.raw().add(gap);
            }
        }
        slices.add(new Slice(
                asked, new Cover(Interval.union(cover.raw().stream()), cover.summarised()), cells(asked, rows)));
    }

    private boolean shouldHalve(Interval asked, long rows) {
        // Halving shrinks only the edges and the rows that ask, so it stops helping once those are small.
        long shrinkable = cells(asked, asks.estimate(asked) + events.estimate(edges(asked)));
        if (cells(asked, rows) > limits.mostCells() && shrinkable > limits.mostCells() / 4) {
            return true;
        }
        return rows > limits.taskRows()
                && shrinkable > limits.unit()
                && (double) asked.halves().stream()
                                .map(asks::narrow)
                                .mapToLong(this::rows)
                                .sum()
                        <= WORTHWHILE_OVERLAP * (double) rows;
    }

    private boolean isWorthSummarising(long gapRows) {
        return gapRows > limits.mostRawGapRows() && !program.holdsWindows();
    }

    /** Covers the part of a gap that lies in a cell, with the largest summaries that fit. */
    private void cover(Interval cell, Interval gap, Cover cover) {
        if (!cell.overlaps(gap)) {
            return;
        }
        if (events.estimate(cell) < limits.leastSummaryRows()) {
            cover.raw().add(cell.intersect(gap));
        } else if (gap.contains(cell)) {
            cover.summarised().add(cell);
        } else {
            cell.halves().forEach(half -> cover(events.narrow(half), gap, cover));
        }
    }

    /** About how many rows a task for these times reads. */
    private long rows(Interval asked) {
        if (asked.isEmpty()) {
            return 0;
        }
        long instead = seeksLastEvents ? limits.marginRows() : limits.leastSummaryRows();
        long inGaps = gaps(asked).stream()
                .mapToLong(events::estimate)
                .map(rows -> isWorthSummarising(rows) ? instead : rows)
                .sum();
        return asks.estimate(asked) + events.estimate(edges(asked)) + inGaps;
    }

    private long cells(Interval asked, long rows) {
        return rows * program.cellsForEachEvent()
                + asks.estimate(asked) * program.requests().size();
    }

    private List<Interval> edges(Interval asked) {
        return Interval.union(program.windows().stream().flatMap(window -> {
            Interval starts = window.starts(asked, zone);
            Interval ends = window.ends(asked, zone);
            long deadline =
                    Math.min(ends.start(), window.deadline().from(asked, zone).start());
            long pending = Math.max(events.earliestPending(deadline), Math.min(starts.start(), ends.start()));
            return Stream.of(new Interval(starts.start(), starts.last()), new Interval(pending, ends.last()));
        }));
    }

    /** The stretches that lie inside some window for every row that asks, and that no edge of any window enters. */
    private List<Interval> gaps(Interval asked) {
        List<Interval> edges = edges(asked);
        List<Interval> inner = program.windows().stream()
                .map(window -> new Interval(
                        window.starts(asked, zone).last(),
                        window.ends(asked, zone).start()))
                .toList();
        // An edge that stands still sweeps nothing, but a summary must not straddle it.
        List<Long> cuts = inner.stream()
                .flatMap(interval -> Stream.of(interval.start(), interval.end()))
                .distinct()
                .sorted()
                .toList();
        return IntStream.range(1, cuts.size())
                .mapToObj(i -> new Interval(cuts.get(i - 1), cuts.get(i)))
                .filter(piece -> inner.stream().anyMatch(interval -> interval.contains(piece)))
                .flatMap(piece -> piece.minus(edges).stream())
                .toList();
    }
}
