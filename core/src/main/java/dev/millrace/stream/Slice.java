package dev.millrace.stream;

import dev.millrace.rows.Field;
import dev.millrace.rows.Kind;
import dev.millrace.rows.Lane;
import dev.millrace.rows.Lanes;
import dev.millrace.rows.Sheet;
import dev.millrace.rows.Stamps;
import dev.millrace.sql.Query;
import dev.millrace.sql.Times;
import dev.millrace.task.Workbench;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * The events of one task, in memory.
 *
 * @param rows gives them in the order of the lanes
 * @param lanes the key as text, then the envelope's stamps
 * @param byKey the rows of each key, in the order in which they are played
 */
record Slice(Query rows, List<Lane> lanes, Stamps stamps, SortedMap<String, int[]> byKey) {
    /**
     * Loads the events, and the columns of the sheet. Feeds are mostly in order already, so they are sorted only once they
     * prove not to be.
     */
    static Slice load(Workbench bench, ReplayEvents task, Sheet sheet) {
        Envelope envelope = task.envelope();
        Query keyed = task.rows().where(envelope.hasKey());
        if (task.tiesAreInOrder()
                && (envelope.order() == null || envelope.order().field().kind() == Kind.LONG)) {
            Slice slice = load(bench, task, sheet, keyed);
            if (slice.byKey().values().stream().allMatch(slice::isInOrder)) {
                return slice;
            }
        }
        return load(bench, task, sheet, keyed.orderBy(envelope.sorting()));
    }

    private static Slice load(Workbench bench, ReplayEvents task, Sheet sheet, Query rows) {
        Envelope envelope = task.envelope();
        Times times = new Times(bench.zone());
        List<Lane> own = new ArrayList<>(List.of(new Lane(new Field("key", Kind.TEXT))));
        List<String> items = new ArrayList<>(List.of(Envelope.keyText(envelope.keys())));
        for (Passenger stamp : envelope.stamps()) {
            own.add(new Lane(stamp.field()));
            items.add(stamp.sql());
        }
        items.addAll(task.declaration().readSql(times));
        List<Lane> all = Stream.concat(own.stream(), sheet.inputs().stream()).toList();
        // The weight is an estimate, and growing a lane copies it.
        all.forEach(lane -> lane.reserve(Math.toIntExact(task.weight() + task.weight() / 16)));
        int count = Lanes.loadAll(bench, task.declaration().probed(rows, envelope.origin(), times), items, all);
        Stamps stamps = new Stamps(
                own.get(1),
                envelope.order() == null ? Optional.empty() : Optional.of(own.get(2)),
                envelope.known() == null ? Optional.empty() : Optional.of(own.get(own.size() - 1)));
        return new Slice(rows, own, stamps, byKey(own.get(0), count));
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
        Lane time = stamps.time();
        Lane order = stamps.order().orElse(time);
        for (int i = 1; i < ofKey.length; i++) {
            int earlier = ofKey[i - 1];
            int later = ofKey[i];
            if (time.word(earlier) != time.word(later)
                    ? time.word(earlier) > time.word(later)
                    : follows(order, earlier, later)) {
                return false;
            }
        }
        return true;
    }

    /** Nulls come last. */
    private static boolean follows(Lane order, int row, int other) {
        return !order.isNull(other) && (order.isNull(row) || order.word(row) > order.word(other));
    }
}
