package dev.millrace.internal.step.stream;

import dev.millrace.internal.exec.TaskContext;
import dev.millrace.internal.expr.SortKey;
import dev.millrace.internal.plan.time.TimeExtent;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.Query;
import dev.millrace.internal.sql.TimeSql;
import dev.millrace.internal.udf.EventTimeColumns;
import dev.millrace.internal.udf.Lane;
import dev.millrace.internal.udf.Lanes;
import dev.millrace.internal.udf.RowCursor;
import dev.millrace.internal.udf.UdfColumn;
import dev.millrace.internal.udf.UdfType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * The events of one task, in memory.
 *
 * @param rows gives them in the order of the lanes
 * @param lanes the key as text, then the envelope's stamps
 * @param byKey the rows of each key, in the order in which they are played
 */
record EventSlice(Query rows, List<Lane> lanes, EventTimeColumns stamps, SortedMap<String, int[]> byKey) {
    private static final UdfColumn ARRIVAL = new UdfColumn("arrival", UdfType.LONG);

    /**
     * Loads the events, and the columns of the sheet. Feeds are mostly in order already, so they are sorted only once they
     * prove not to be.
     */
    static EventSlice load(TaskContext context, ReplayEvents task, RowCursor sheet) {
        InheritedColumns envelope = task.envelope();
        Query keyed = task.rows().where(envelope.hasKey());
        if (task.tiesAreInOrder()
                && (envelope.order() == null || envelope.order().field().kind() == UdfType.LONG)) {
            EventSlice slice = load(context, task, sheet, keyed);
            if (slice.byKey().values().stream().allMatch(slice::isInOrder)) {
                return slice;
            }
        }
        // The first key is the time or the arrival, whichever the slices are cut by.
        List<String> sorting = new ArrayList<>(List.of(TimeExtent.TIME.sql()));
        ArrivalTime arrival = task.arrival();
        if (arrival != null) {
            sorting.addAll(List.of(
                    arrival.instant(), arrival.exclusive(), envelope.time().sql()));
        }
        sorting.add(envelope.ties());
        return load(context, task, sheet, keyed.orderBy(String.join(", ", sorting)));
    }

    private static EventSlice load(TaskContext context, ReplayEvents task, RowCursor sheet, Query rows) {
        InheritedColumns envelope = task.envelope();
        ArrivalTime arrival = task.arrival();
        Selection selection = new Selection(new ArrayList<>(), new ArrayList<>());
        Lane keys = selection.add(new UdfColumn("key", UdfType.TEXT), InheritedColumns.keyText(envelope.keys()));
        Lane time = selection.add(
                envelope.time().field(),
                arrival == null ? TimeExtent.TIME.sql() : envelope.time().sql());
        Optional<Lane> order = Optional.ofNullable(envelope.order()).map(selection::add);
        Optional.ofNullable(envelope.known()).ifPresent(selection::add);
        List<Lane> carried = List.copyOf(selection.lanes());

        List<Lane> sorting = new ArrayList<>(List.of(time));
        Optional<Lane> orderKey = Optional.empty();
        if (arrival != null) {
            // Arrival comes before time, unless each time has a state of its own.
            sorting.addAll(
                    task.restarts().atEachInstant() ? 1 : 0,
                    List.of(selection.add(ARRIVAL, arrival.instant()), selection.add(ARRIVAL, arrival.exclusive())));
            orderKey = Optional.ofNullable(envelope.order())
                    .filter(column -> column.field().kind() == UdfType.TEXT)
                    .map(column -> selection.add(column.field(), sortableText(column.column())));
        }
        order.ifPresent(sorting::add);

        TimeSql times = context.times();
        selection.items().addAll(task.declaration().readSql(times));
        selection.lanes().addAll(sheet.inputs());
        // The weight is an estimate, and growing a lane copies it.
        selection.lanes().forEach(lane -> lane.reserve(Math.toIntExact(task.weight() + task.weight() / 16)));
        Query probed = task.declaration().probed(rows, envelope.origin(), times);
        int count = Lanes.loadAll(context, probed, selection.items(), selection.lanes());
        return new EventSlice(rows, carried, new EventTimeColumns(time, order, orderKey, sorting), byKey(keys, count));
    }

    /** The lanes to load, and the SQL for each. */
    private record Selection(List<Lane> lanes, List<String> items) {
        Lane add(PassThroughColumn column) {
            return add(column.field(), column.sql());
        }

        Lane add(UdfColumn field, String sql) {
            Lane lane = new Lane(field);
            lanes.add(lane);
            items.add(sql);
            return lane;
        }
    }

    private static String sortableText(Column column) {
        return "hex(" + SortKey.bytes(List.of(new SortKey(column, false))) + ")";
    }

    /** Frees the memory of its lanes. */
    void release() {
        lanes.forEach(Lane::release);
        stamps.sorting().forEach(Lane::release);
        stamps.orderKey().ifPresent(Lane::release);
    }

    private static SortedMap<String, int[]> byKey(Lane keys, int count) {
        Map<String, Pile> piles = new HashMap<>();
        for (int row = 0; row < count; ) {
            String key = keys.text(row);
            Pile pile = piles.computeIfAbsent(key, unused -> new Pile());
            do {
                pile.add(row++);
            } while (row < count && keys.text(row).equals(key));
        }
        SortedMap<String, int[]> byKey = new TreeMap<>();
        piles.forEach((key, pile) -> byKey.put(key, Arrays.copyOf(pile.rows, pile.size)));
        return byKey;
    }

    private static final class Pile {
        int[] rows = new int[2];
        int size;

        void add(int row) {
            if (size == rows.length) {
                rows = Arrays.copyOf(rows, 2 * size);
            }
            rows[size++] = row;
        }
    }

    private boolean isInOrder(int[] ofKey) {
        Lane[] sorting = stamps.sorting().toArray(Lane[]::new);
        for (int i = 1; i < ofKey.length; i++) {
            for (Lane lane : sorting) {
                if (follows(lane, ofKey[i], ofKey[i - 1])) {
                    break;
                }
                if (follows(lane, ofKey[i - 1], ofKey[i])) {
                    return false;
                }
            }
        }
        return true;
    }

    /** Nulls come last. */
    private static boolean follows(Lane lane, int row, int other) {
        return !lane.isNull(other) && (lane.isNull(row) || lane.word(row) > lane.word(other));
    }
}
