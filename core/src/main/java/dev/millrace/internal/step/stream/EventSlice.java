package dev.millrace.internal.step.stream;

import dev.millrace.internal.exec.BatchReader;
import dev.millrace.internal.exec.TaskContext;
import dev.millrace.internal.expr.SortKey;
import dev.millrace.internal.plan.time.TimeExtent;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.Query;
import dev.millrace.internal.sql.Sql;
import dev.millrace.internal.sql.SqlType;
import dev.millrace.internal.sql.TimeSql;
import dev.millrace.internal.udf.EventTimeColumns;
import dev.millrace.internal.udf.RowCursor;
import dev.millrace.internal.vector.Batch;
import dev.millrace.internal.vector.ColumnVector;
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
record EventSlice(Query rows, List<ColumnVector> lanes, EventTimeColumns stamps, SortedMap<String, int[]> byKey) {
    /**
     * Loads the events, and the columns of the sheet. Feeds are mostly in order already, so they are sorted only once they
     * prove not to be.
     */
    static EventSlice load(TaskContext context, ReplayEvents task, RowCursor sheet) {
        InheritedColumns envelope = task.envelope();
        Query keyed = task.rows().where(envelope.hasKey());
        if (task.tiesAreInOrder()
                && (envelope.order() == null || envelope.order().vectorType().equals(SqlType.BIGINT))) {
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
        BatchReader reader = new BatchReader();
        ColumnVector keys = reader.add(reserved("key", SqlType.TEXT), InheritedColumns.keyText(envelope.keys()));
        ColumnVector time = reader.add(
                reserved("time", SqlType.BIGINT),
                arrival == null ? TimeExtent.TIME.sql() : envelope.time().sql());
        List<ColumnVector> carried = new ArrayList<>(List.of(keys, time));
        Optional<ColumnVector> order = Optional.ofNullable(envelope.order())
                .map(column -> reader.add(reserved("order", column.vectorType()), column.sql()));
        order.ifPresent(carried::add);
        Optional.ofNullable(envelope.known())
                .ifPresent(column -> carried.add(reader.add(reserved("known_at", column.vectorType()), column.sql())));

        List<ColumnVector> sorting = new ArrayList<>(List.of(time));
        Optional<ColumnVector> orderKey = Optional.empty();
        if (arrival != null) {
            Column arrived = reserved("arrival", SqlType.BIGINT);
            // Arrival comes before time, unless each time has a state of its own.
            sorting.addAll(
                    task.restarts().atEachInstant() ? 1 : 0,
                    List.of(reader.add(arrived, arrival.instant()), reader.add(arrived, arrival.exclusive())));
            orderKey = Optional.ofNullable(envelope.order())
                    .filter(column -> column.vectorType().equals(SqlType.TEXT))
                    .map(column -> reader.add(reserved("order_key", SqlType.TEXT), sortableText(column.column())));
        }
        order.ifPresent(sorting::add);

        TimeSql times = context.times();
        reader.addAll(sheet.inputs(), task.declaration().readSql(times));
        // The weight is only an estimate of the rows.
        reader.reserve(task.weight() + task.weight() / 16);
        Batch events = reader.readAll(context, task.declaration().probed(rows, envelope.origin(), times));
        return new EventSlice(
                rows, carried, new EventTimeColumns(time, order, orderKey, sorting), byKey(keys, events.size()));
    }

    /** A column whose name cannot clash with one that the stream writes. */
    private static Column reserved(String name, SqlType type) {
        return new Column(Sql.RESERVED + "event_" + name, type);
    }

    private static String sortableText(Column column) {
        return "hex(" + SortKey.bytes(List.of(new SortKey(column, false))) + ")";
    }

    /** Frees the memory of its lanes. */
    void release() {
        lanes.forEach(ColumnVector::release);
        stamps.sorting().forEach(ColumnVector::release);
        stamps.orderKey().ifPresent(ColumnVector::release);
    }

    private static SortedMap<String, int[]> byKey(ColumnVector keys, int count) {
        Map<String, Pile> piles = new HashMap<>();
        for (int row = 0; row < count; ) {
            String key = keys.getText(row);
            Pile pile = piles.computeIfAbsent(key, unused -> new Pile());
            do {
                pile.add(row++);
            } while (row < count && keys.getText(row).equals(key));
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
        ColumnVector[] sorting = stamps.sorting().toArray(ColumnVector[]::new);
        for (int i = 1; i < ofKey.length; i++) {
            for (ColumnVector lane : sorting) {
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
    private static boolean follows(ColumnVector lane, int row, int other) {
        return !lane.isNull(other) && (lane.isNull(row) || lane.getLong(row) > lane.getLong(other));
    }
}
