package dev.millrace.internal.step.features.window;

import dev.millrace.internal.aggregate.KernelEncoding;
import dev.millrace.internal.exec.CopyOptions;
import dev.millrace.internal.exec.Task;
import dev.millrace.internal.exec.TaskContext;
import dev.millrace.internal.plan.Blocks;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.DataFile;
import dev.millrace.internal.sql.Query;
import dev.millrace.internal.sql.SqlType;
import dev.millrace.internal.vector.Batch;
import dev.millrace.internal.vector.ColumnVector;
import dev.millrace.kernels.aggregate.AggregateStates;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Answers the rows that ask in one slice of time and one shard of keys.
 *
 * @param onlyRecent whether the events leave out earlier history, in the hope that each row finds a last event without it
 * @param asks those rows, one query for each part that they are from
 * @param askRows about how many they are
 */
record SlideWindows(FeaturePlan program, EventSource events, boolean onlyRecent, List<Query> asks, long askRows)
        implements Task<SlideWindows.Result> {
    /** From its high bits to its low ones: the number of a row's query, its position, and whether it has a key. */
    private static final Column ID = new Column("id", SqlType.BIGINT);

    private static final int QUERY_SHIFT = 40;
    private static final long POSITION_MASK = (1L << (QUERY_SHIFT - 1)) - 1;

    /**
     * @param answered false if the recent events were not enough
     * @param segments the answers to each query that has rows, by its number
     */
    record Result(boolean answered, Map<Integer, WindowResults.Segment> segments) implements Serializable {}

    @Override
    public Result run(TaskContext context) {
        Query rows = context.keep(Query.unionAll(IntStream.range(0, asks.size())
                .mapToObj(i -> asks.get(i)
                        .select("*, "
                                + ID.as(((long) i << QUERY_SHIFT) + " + 2 * " + WindowResults.POSITION.sql() + " + ("
                                        + program.hasKey() + ")::BIGINT")))
                .toList()));
        long count = context.rows(rows.select("count(*)")).get(0).integer(0);
        if (count == 0) {
            return new Result(true, Map.of());
        }
        Dictionaries codes = new Dictionaries(context, program, rows, events);
        DictionaryProjection keyed = codes.keyed(rows, true);
        keyed.add(ID, "s." + ID.sql());
        BucketedEvents timeline = BucketedEvents.ofAsks(context, codes, keyed.query(), ID, count);
        List<ColumnVector> results = results(context, codes, timeline);
        if (results.isEmpty()) {
            return new Result(false, Map.of());
        }

        List<ColumnVector> arrays = Stream.concat(Stream.of(timeline.column(0)), results.stream())
                .toList();
        long[] ids = inOrderOfArrival(timeline);
        boolean inOrder = ascends(ids);
        // The answers are read once, by the task that joins them back, so they are not worth compressing.
        CopyOptions format = new CopyOptions(
                ".parquet",
                "FORMAT parquet, COMPRESSION uncompressed, DICTIONARY_SIZE_LIMIT 0, ROW_GROUP_SIZE "
                        + Math.min(Blocks.rowGroupRows(arrays.size()), Math.max(2048, count / asks.size())));
        DataFile file = context.offer(
                Batch.of(arrays),
                timeline.slots(),
                offered ->
                        context.write(answers(offered, codes, inOrder), format).file());
        if (!inOrder) {
            Arrays.sort(ids);
        }
        return new Result(true, segments(file, ids));
    }

    /** A column by slot for each request, or none if more history is needed. The events can be collected once this returns. */
    private List<ColumnVector> results(TaskContext context, Dictionaries codes, BucketedEvents timeline) {
        WindowEvaluator evaluation = new WindowEvaluator(context, program, codes, events, true);
        List<ColumnVector> results = new ArrayList<>();
        for (Column answer : program.answers()) {
            KernelEncoding wire = program.foldOf(results.size()).resultEncoding();
            results.add(timeline.newColumn(new Column(answer.name(), wire.type())));
        }
        AtomicBoolean lacking = new AtomicBoolean();
        evaluation.answer(timeline, (request, states, bucket) -> {
            if (onlyRecent && program.coversAllHistory(request) && hasEmptyWindow(states, bucket.values(0)[0])) {
                lacking.set(true);
            }
            List<long[]> words = program.foldOf(request).kernel().resultWords(states);
            for (int word = 0; word < words.size(); word++) {
                bucket.put(words.get(word), results.get(request).words()[word]);
            }
        });
        return lacking.get() ? List.of() : results;
    }

    private static boolean hasEmptyWindow(AggregateStates states, long[] ids) {
        return IntStream.range(0, states.counts().length)
                .anyMatch(row -> states.counts()[row] == 0 && (ids[row] & 1) == 1);
    }

    private static long[] inOrderOfArrival(BucketedEvents timeline) {
        long[] bySlot = timeline.column(0).words()[0];
        int[] slots = timeline.slots();
        long[] ids = new long[slots.length];
        for (int row = 0; row < ids.length; row++) {
            ids[row] = bySlot[slots[row]];
        }
        return ids;
    }

    private static boolean ascends(long[] ids) {
        for (int row = 1; row < ids.length; row++) {
            if (ids[row] < ids[row - 1]) {
                return false;
            }
        }
        return true;
    }

    private Query answers(Query offered, Dictionaries codes, boolean inOrder) {
        DictionaryProjection projection = new DictionaryProjection(offered);
        projection.add(ID, "s." + ID.sql());
        projection.add(WindowResults.POSITION, "(s." + ID.sql() + " >> 1) & " + POSITION_MASK);
        projection.add(WindowResults.HAS_KEY, "(s." + ID.sql() + " & 1) = 1");
        for (int request = 0; request < program.requests().size(); request++) {
            Column answer = program.answers().get(request);
            projection.add(answer, codes.decode(projection, program.foldOf(request), answer));
        }
        Query stored = Blocks.stored(projection.query(), WindowResults.columns(program));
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
    public Class<Result> resultType() {
        return Result.class;
    }

    @Override
    public long weight() {
        return events.rawRows() + askRows;
    }

    @Override
    public long heapBytes() {
        return WindowTaskSizes.USUAL_CELL_BYTES
                * (weight() * program.cellsForEachEvent()
                        + askRows * program.requests().size());
    }
}
