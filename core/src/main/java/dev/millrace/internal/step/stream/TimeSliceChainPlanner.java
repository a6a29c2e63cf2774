package dev.millrace.internal.step.stream;

import static java.util.Objects.requireNonNull;

import dev.millrace.internal.base.error.SourceText;
import dev.millrace.internal.expr.TypedExpression;
import dev.millrace.internal.plan.Part;
import dev.millrace.internal.plan.PlannedTable;
import dev.millrace.internal.plan.PlanningContext;
import dev.millrace.internal.plan.RowOrder;
import dev.millrace.internal.plan.Shuffle;
import dev.millrace.internal.plan.time.Interval;
import dev.millrace.internal.plan.time.TimeColumn;
import dev.millrace.internal.plan.time.TimeExtent;
import dev.millrace.internal.plan.time.TimeIndexedParts;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.ExpressionProbe;
import dev.millrace.internal.sql.SqlType;
import dev.millrace.internal.udf.StateResetSchedule;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Cuts a stream's events into chains, which are independent of each other.
 *
 * <p>Time is halved until a stretch fits a task or holds no restart. One that still does not fit is a chain of several
 * slices, and the keys are then sharded so that such chains run side by side. Neither kind of cut moves when a day is added.
 *
 * <p>Events that can be late are cut by their arrival instead, unless each instant has a state of its own.
 *
 * @param taskRows the rows that a slice aims for
 */
record TimeSliceChainPlanner(
        PlanningContext planning, StateResetSchedule restarts, long taskRows, TimeColumn clock, List<Column> keys) {
    private static final int MIN_SHARDS = 16;

    /** The shards are doubled when their chains would be longer than about this. */
    private static final int MAX_SLICES = 64;

    /** A part with up to this many shards is read once for each, which costs less than shuffling it. */
    private static final int MAX_FILTERED_SHARDS = 4;

    /** Slices before they are read. */
    private record Stretch(long emitFrom, List<Interval> slices) {}

    /** For each shard of keys, its chains in time order. */
    List<List<TimeSliceChain>> of(PlannedTable input, Optional<ArrivalTime> arrival) {
        TimeIndexedParts whole = whole(input, arrival);
        boolean inOrder = input.layout() == PlannedTable.Layout.SORTED
                && input.schema().order().equals(RowOrder.SOURCE);
        List<TimeIndexedParts> shards = shards(whole, inOrder);
        return planning.inParallel(
                IntStream.range(0, shards.size()).boxed().toList(),
                shard -> chains(shards.get(shard), shards.size() == 1 ? "" : ", shard " + (shard + 1), inOrder));
    }

    /** The events, with the instants that they are cut by as their {@link TimeExtent#TIME}. */
    private TimeIndexedParts whole(PlannedTable input, Optional<ArrivalTime> arrival) {
        // Indexing the arrivals too names the row of a known_at that is out of range.
        List<TimeExtent> extents =
                clock.delayedBy(arrival.map(this::delay)).indexEvents(planning, input, "this table", any -> true);
        if (arrival.isEmpty() || restarts.atEachInstant()) {
            return TimeIndexedParts.of(
                    input, extents, clock, rows -> rows.select("*, " + TimeExtent.TIME.as(clock.nanos())));
        }
        String instant = TimeExtent.TIME.as(arrival.get().instant());
        List<Part> parts = input.parts().stream()
                .map(part -> part.map(rows -> rows.select("*, " + instant)))
                .toList();
        return new TimeIndexedParts(parts, TimeExtent.of(planning.within("arrivals"), parts));
    }

    private TypedExpression delay(ArrivalTime arrival) {
        SourceText knownAt = clock.schema().roles().knownAt().orElseThrow();
        return new TypedExpression(
                knownAt,
                "(" + arrival.instant() + " - " + clock.nanos() + ")",
                SqlType.BIGINT,
                List.of(clock.column(), clock.schema().column(knownAt)),
                List.of());
    }

    private List<TimeIndexedParts> shards(TimeIndexedParts whole, boolean inOrder) {
        List<Stretch> stretches = stretches(whole);
        long longest = stretches.stream()
                .mapToLong(stretch -> whole.estimate(stretch.slices()))
                .max()
                .orElse(0);
        if (keys.isEmpty()
                || stretches.stream().allMatch(stretch -> stretch.slices().size() == 1 && longest <= 2 * taskRows)) {
            return List.of(whole);
        }
        long largestSlice = stretches.stream()
                .flatMap(stretch -> stretch.slices().stream())
                .mapToLong(whole::estimate)
                .max()
                .orElse(0);
        int count = Math.max(MIN_SHARDS, Shuffle.shardCount(Math.max(longest / MAX_SLICES, largestSlice), taskRows));
        String shard = Shuffle.byHash(keys.stream().map(Column::sql).toList(), count);
        List<Map<Integer, TimeExtent>> extents =
                TimeExtent.ofShards(planning, "index by shard", whole.parts(), false, shard, count);
        List<Part> mixed = IntStream.range(0, extents.size())
                .filter(part -> extents.get(part).size() > MAX_FILTERED_SHARDS)
                .mapToObj(whole.parts()::get)
                .toList();
        List<Column> within = inOrder
                ? List.of(TimeExtent.TIME, ExpressionProbe.FILE, ExpressionProbe.ROW)
                : List.of(TimeExtent.TIME);
        Iterator<Map<Integer, Part>> shuffled = Shuffle.split(
                        planning, "shuffle", mixed, carried(), shard, count, within)
                .iterator();
        Map<Integer, TimeIndexedParts> sides = new TreeMap<>();
        for (int i = 0; i < extents.size(); i++) {
            Map<Integer, TimeExtent> held = extents.get(i);
            Map<Integer, Part> pieces = held.size() > MAX_FILTERED_SHARDS
                    ? shuffled.next()
                    : filtered(whole.parts().get(i), shard, held.keySet());
            pieces.forEach((index, piece) -> {
                TimeIndexedParts side = sides.computeIfAbsent(
                        index, unused -> new TimeIndexedParts(new ArrayList<>(), new ArrayList<>()));
                side.parts().add(piece);
                side.extents().add(requireNonNull(held.get(index)));
            });
        }
        return List.copyOf(sides.values());
    }

    private static Map<Integer, Part> filtered(Part part, String shard, Set<Integer> held) {
        return held.stream()
                .collect(Collectors.toMap(
                        index -> index,
                        index -> held.size() == 1 ? part : part.map(rows -> rows.where(shard + " = " + index))));
    }

    private List<TimeSliceChain> chains(TimeIndexedParts side, String label, boolean inOrder) {
        List<Stretch> stretches = stretches(side);
        List<TimeIndexedParts.Reading> readings = stretches.stream()
                .flatMap(stretch -> stretch.slices().stream())
                .flatMap(slice -> side.readings(List.of(slice)).stream())
                .toList();
        TimeIndexedParts sorted = side.withScatteredPartsSorted(planning, "sort by time" + label, readings, carried());
        return stretches.stream()
                .map(stretch -> new TimeSliceChain(
                        stretch.slices().stream().map(sorted::read).toList(),
                        stretch.emitFrom(),
                        inOrder && sorted.equals(side)))
                .toList();
    }

    private List<Stretch> stretches(TimeIndexedParts side) {
        List<Stretch> stretches = new ArrayList<>();
        cut(side, side.narrow(Interval.ALL), stretches);
        return stretches;
    }

    private void cut(TimeIndexedParts side, Interval interval, List<Stretch> stretches) {
        if (interval.isEmpty()) {
            return;
        }
        long restart = restarts.latest(interval.start());
        Interval read = side.narrow(new Interval(restarts.horizon(restart), interval.end()));
        if (restarts.latest(interval.last()) == restart) {
            stretches.add(new Stretch(restart, slices(side, read).toList()));
        } else if (side.estimate(read) <= taskRows) {
            stretches.add(new Stretch(restart, List.of(read)));
        } else {
            // The roundest instant of an interval that holds a restart is one.
            interval.halves().forEach(half -> cut(side, side.narrow(half), stretches));
        }
    }

    private Stream<Interval> slices(TimeIndexedParts side, Interval interval) {
        if (interval.isEmpty() || side.narrow(interval).isEmpty()) {
            return Stream.empty();
        }
        return interval.isInstant() || side.estimate(interval) <= taskRows
                ? Stream.of(interval)
                : interval.halves().stream().flatMap(half -> slices(side, side.narrow(half)));
    }

    private List<Column> carried() {
        return Stream.concat(clock.schema().carried().stream(), Stream.of(TimeExtent.TIME))
                .toList();
    }
}
