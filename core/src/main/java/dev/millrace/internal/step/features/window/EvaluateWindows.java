package dev.millrace.internal.step.features.window;

import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.exec.CopyOptions;
import dev.millrace.internal.exec.Task;
import dev.millrace.internal.exec.TaskContext;
import dev.millrace.internal.exec.WrittenFile;
import dev.millrace.internal.plan.Blocks;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.DataFile;
import dev.millrace.internal.sql.Query;
import dev.millrace.internal.sql.SqlType;
import dev.millrace.internal.step.features.eval.FeatureEvaluator;
import dev.millrace.internal.step.features.eval.FeaturePlan;
import dev.millrace.internal.step.features.eval.KeyedBatch;
import dev.millrace.kernels.window.KeyTimeOrder;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * The task that evaluates a plan for the query rows of one slice of time and one shard of keys, and stores the results.
 *
 * @param onlyRecent whether the events leave out earlier history, in the hope that each row finds a last event without it
 * @param queryParts the query rows, as one query for each part that they are from
 * @param queryRows about how many they are
 */
record EvaluateWindows(FeaturePlan plan, EventLoader events, boolean onlyRecent, List<Query> queryParts, long queryRows)
        implements Task<EvaluateWindows.Result> {
    /** From its high bits to its low ones: the number of a row's query, its position, and whether it has a key. */
    private static final Column ID = new Column("id", SqlType.BIGINT);

    private static final int QUERY_SHIFT = 40;
    private static final long POSITION_MASK = (1L << (QUERY_SHIFT - 1)) - 1;

    /**
     * @param answered false if the recent events were not enough
     * @param segments the results of each query that has rows, by its number
     */
    record Result(boolean answered, Map<Integer, WindowResults.Segment> segments) implements Serializable {}

    @Override
    public Result run(TaskContext context) {
        Query rows = context.materialise(Query.unionAll(Lists.indexed(queryParts.size(), this::withIds)));
        long count = context.rows(rows.select("count(*)")).get(0).integer(0);
        if (count == 0) {
            return new Result(true, Map.of());
        }
        DictionaryEncoder encoder = new DictionaryEncoder(context, plan, rows, events);
        DictionaryProjection keyed = encoder.keyed(rows, true);
        keyed.keep(ID);
        KeyedBatch queries =
                EventLoader.fill(context, KeyedBatch.forQueries(encoder.codes(), ID, count), keyed.query());
        // No variable holds the evaluator, so the events can be collected before the results are written.
        FeatureEvaluator.Results results = events.load(context, plan, encoder).results(queries);
        if (onlyRecent && results.needsEarlierEvents()) {
            return new Result(false, Map.of());
        }

        long[] ids = inOrderOfArrival(queries);
        boolean inOrder = KeyTimeOrder.ascends(ids, 0, ids.length);
        // The results are read once, by the task that joins them back, so they are not worth compressing.
        long groupRows = Math.min(
                Blocks.rowGroupRows(results.values().vectors().size()), Math.max(2048, count / queryParts.size()));
        CopyOptions format = new CopyOptions(
                ".parquet",
                "FORMAT parquet, COMPRESSION uncompressed, DICTIONARY_SIZE_LIMIT 0, ROW_GROUP_SIZE " + groupRows);
        WrittenFile written = context.offer(
                results.values(), queries.slots(), all -> context.write(decoded(all, encoder, inOrder), format));
        if (!inOrder) {
            Arrays.sort(ids);
        }
        return new Result(true, segments(written.file(), ids));
    }

    private Query withIds(int query) {
        String hasKey = "(" + Column.noneNull(plan.keyColumns()) + ")::BIGINT";
        String id = ((long) query << QUERY_SHIFT) + " + 2 * " + WindowResults.POSITION.sql() + " + " + hasKey;
        return queryParts.get(query).select("*, " + ID.as(id));
    }

    private static long[] inOrderOfArrival(KeyedBatch queries) {
        long[] bySlot = queries.ids().words()[0];
        int[] slots = queries.slots();
        long[] ids = new long[slots.length];
        for (int row = 0; row < ids.length; row++) {
            ids[row] = bySlot[slots[row]];
        }
        return ids;
    }

    private Query decoded(Query offered, DictionaryEncoder encoder, boolean inOrder) {
        DictionaryProjection projection = new DictionaryProjection(offered);
        projection.keep(ID);
        projection.add(WindowResults.POSITION, "(s." + ID.sql() + " >> 1) & " + POSITION_MASK);
        projection.add(WindowResults.HAS_KEY, "(s." + ID.sql() + " & 1) = 1");
        for (int request = 0; request < plan.requests().size(); request++) {
            Column result = plan.resultColumn(request);
            projection.add(result, encoder.decode(projection, plan.foldOf(request), result));
        }
        Query stored = Blocks.stored(projection.query(), WindowResults.columns(plan));
        return inOrder && projection.keepsOrder() ? stored : Query.of("{} ORDER BY {}", stored, ID.sql());
    }

    private static Map<Integer, WindowResults.Segment> segments(DataFile file, long[] sortedIds) {
        Map<Integer, WindowResults.Segment> segments = new TreeMap<>();
        for (int first = 0, end; first < sortedIds.length; first = end) {
            long query = sortedIds[first] >>> QUERY_SHIFT;
            // Positions count from 1, so the start of the next query is never found.
            end = -Arrays.binarySearch(sortedIds, (query + 1) << QUERY_SHIFT) - 1;
            segments.put(
                    (int) query,
                    new WindowResults.Segment(
                            file, first, end - first, position(sortedIds[first]), position(sortedIds[end - 1])));
        }
        return segments;
    }

    private static long position(long id) {
        return (id >>> 1) & POSITION_MASK;
    }

    @Override
    public long weight() {
        return events.rawRows() + queryRows;
    }

    @Override
    public long heapBytes() {
        return WindowTaskSizes.USUAL_BYTES_PER_WORD
                * (weight() * plan.wordsPerEvent() + queryRows * plan.requests().size());
    }
}
