package dev.millrace.internal.plan;

import dev.millrace.internal.expr.SortKey;
import dev.millrace.internal.sql.Sql;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Sorts a table in parallel: a sample sets ranges of the sort key, and each range is then sorted alone. */
public final class RangeSort {
    private static final int SAMPLES_FOR_EACH_RANGE = 32;

    /** Longer keys are cut, which may leave the ranges uneven but never out of order. */
    private static final int SAMPLE_HEX_DIGITS = 512;

    private RangeSort() {}

    /** Parts that are each sorted, and follow each other in order. Each must be run as it is, not joined to another. */
    public static List<Part> sort(PlanningContext planning, PlannedTable table) {
        List<SortKey> keys = table.schema().sortKeys();
        int ranges = Shuffle.shardCount(table.rows(), 2 * planning.blockRows());
        List<Part> parts = List.of(Part.join(table.parts()));
        if (ranges > 1) {
            String key = SortKey.bytes(keys);
            List<String> bounds = bounds(planning, table, key, ranges);
            PlannedTable keyed =
                    table.map(table.schema(), query -> query.select("*, " + key + " AS " + Sql.RESERVED + "key"));
            Map<Integer, Part> gathered =
                    Shuffle.gather(planning, "shuffle to sort", keyed, rangeOf(bounds, 0, bounds.size()), ranges);
            parts = PlannedTable.unordered(table.schema(), List.copyOf(gathered.values()))
                    .parts();
        }
        return Part.mapAll(parts, query -> query.orderBy(SortKey.list(keys)));
    }

    private static List<String> bounds(PlanningContext planning, PlannedTable table, String key, int ranges) {
        long stride = Math.max(1, planning.blockRows() / SAMPLES_FOR_EACH_RANGE);
        List<String> sample = planning.queryEach(
                        "sample to sort",
                        PartBatches.of(table.parts(), 2 * planning.blockRows()),
                        query -> query.select("*, row_number() OVER () AS " + Sql.RESERVED + "number")
                                .where("(" + Sql.RESERVED + "number - 1) % " + stride + " = 0")
                                .select("left(hex(" + key + "), " + SAMPLE_HEX_DIGITS + ")"))
                .map(row -> row.text(0))
                .sorted()
                .toList();
        return IntStream.range(1, sample.isEmpty() ? 1 : ranges)
                .mapToObj(range -> sample.get((int) ((long) sample.size() * range / ranges)))
                .distinct()
                .toList();
    }

    /** SQL for a binary search among the bounds [from, to). */
    private static String rangeOf(List<String> bounds, int from, int to) {
        if (from == to) {
            return Integer.toString(from);
        }
        int middle = (from + to) >>> 1;
        return "CASE WHEN " + Sql.RESERVED + "key < unhex('" + bounds.get(middle) + "') THEN "
                + rangeOf(bounds, from, middle) + " ELSE " + rangeOf(bounds, middle + 1, to) + " END";
    }
}
