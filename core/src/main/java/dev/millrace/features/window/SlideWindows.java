package dev.millrace.features.window;

import dev.millrace.duck.ArrayColumn;
import dev.millrace.error.MillraceException;
import dev.millrace.kernels.aggregate.ExactSum;
import dev.millrace.kernels.aggregate.States;
import dev.millrace.kernels.window.KeyTimeOrder;
import dev.millrace.plan.Blocks;
import dev.millrace.sql.Column;
import dev.millrace.sql.DataFile;
import dev.millrace.sql.Query;
import dev.millrace.sql.SqlType;
import dev.millrace.task.FileFormat;
import dev.millrace.task.Task;
import dev.millrace.task.Workbench;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Answers the rows that ask in one slice of time and one shard of keys.
 *
 * @param asks those rows, one query for each part that they are from
 */
record SlideWindows(Program program, EventSource events, List<Query> asks) implements Task<SlideWindows.Result> {
    /** The answers are read once, by the task that joins them back, so they are not worth compressing. */
    private static final FileFormat FORMAT =
            new FileFormat(".parquet", "FORMAT parquet, COMPRESSION uncompressed, DICTIONARY_SIZE_LIMIT 0");

    /** A query's number in the high bits, and a row's position in the low ones. */
    private static final Column ID = new Column("id", SqlType.BIGINT);

    private static final int POSITION_BITS = 40;
    private static final long POSITION_MASK = (1L << POSITION_BITS) - 1;

    /** @param segments the answers to each query that has rows, by its number */
    record Result(Map<Integer, Answers.Segment> segments) implements Serializable {}

    @Override
    public Result run(Workbench bench) {
        Query rows = bench.keep(Query.unionAll(IntStream.range(0, asks.size())
                .mapToObj(i ->
                        asks.get(i).select("*, " + ID.as(((long) i << POSITION_BITS) + " + " + Answers.POSITION.sql())))
                .toList()));
        long count = bench.rows(rows.select("count(*)")).get(0).integer(0);
        if (count == 0) {
            return new Result(Map.of());
        }
        Codes codes = new Codes(bench, program, rows, events);
        Projection keyed = codes.keyed(rows, true);
        keyed.add(ID, "s." + ID.sql());
        Timeline timeline = Timeline.pull(bench, keyed.query(), List.of(new Timeline.Pulled(ID, 1)), count);
        KeyTimeOrder order = timeline.sort(codes.keyCount(), -1);
        long[] ids = Arrays.copyOf(timeline.take(0)[0], order.size());

        List<ArrayColumn> arrays = new ArrayList<>(List.of(ArrayColumn.of(ID, ids), hasKey(order)));
        Evaluation.run(
                bench, program, codes, order, events, (request, states) -> arrays.add(result(request, states, order)));
        boolean inOrder = IntStream.range(1, ids.length).allMatch(i -> ids[i - 1] < ids[i]);
        DataFile file = bench.offer(
                ids.length,
                arrays,
                offered -> bench.write(answers(offered, codes, inOrder), FORMAT).file());
        if (!inOrder) {
            Arrays.sort(ids);
        }
        return new Result(segments(file, ids));
    }

    private static ArrayColumn hasKey(KeyTimeOrder order) {
        long[] flags = new long[order.size()];
        Arrays.fill(flags, order.start(1), flags.length, 1);
        return ArrayColumn.of(
                new Column(Answers.HAS_KEY.name(), SqlType.BIGINT), order.start(1) == 0 ? flags : order.restore(flags));
    }

    private ArrayColumn result(int request, States states, KeyTimeOrder order) {
        Program.Fold fold = fold(request);
        Column answer = program.answers().get(request);
        if (fold.kind() == Measure.Kind.COUNT) {
            return ArrayColumn.of(answer, order.restore(states.counts()));
        }
        long[][] words = states.words();
        if (fold.kind() == Measure.Kind.EXACT_SUM
                && !IntStream.range(0, order.size())
                        .allMatch(i -> ExactSum.fitsDecimal(words[0][i], words[1][i], words[2][i]))) {
            throw MillraceException.failure(
                    "the sum in a feature has more than 38 digits, the most that can be exact. Cast its values to double.");
        }
        Wire wire = Wire.of(program, fold.input());
        return new ArrayColumn(
                new Column(answer.name(), wire.type()),
                Stream.of(words).limit(wire.words()).map(order::restore).toList());
    }

    private Query answers(Query offered, Codes codes, boolean inOrder) {
        Projection projection = new Projection(offered);
        projection.add(ID, "s." + ID.sql());
        projection.add(Answers.POSITION, "s." + ID.sql() + " & " + POSITION_MASK);
        projection.add(Answers.HAS_KEY, "s." + Answers.HAS_KEY.sql() + " = 1");
        for (int request = 0; request < program.requests().size(); request++) {
            Column answer = program.answers().get(request);
            Program.Fold fold = fold(request);
            projection.add(
                    answer,
                    fold.kind() == Measure.Kind.COUNT
                            ? "s." + answer.sql()
                            : codes.decode(projection, fold.input(), answer));
        }
        Query stored = Blocks.stored(projection.query(), Answers.columns(program));
        return inOrder && projection.keepsOrder() ? stored : Query.of("{} ORDER BY {}", stored, ID.sql());
    }

    private static Map<Integer, Answers.Segment> segments(DataFile file, long[] sortedIds) {
        Map<Integer, Answers.Segment> segments = new TreeMap<>();
        for (int first = 0, end = 0; first < sortedIds.length; first = end) {
            long query = sortedIds[first] >>> POSITION_BITS;
            while (end < sortedIds.length && sortedIds[end] >>> POSITION_BITS == query) {
                end++;
            }
            segments.put(
                    (int) query,
                    new Answers.Segment(
                            file,
                            first,
                            end - first,
                            sortedIds[first] & POSITION_MASK,
                            sortedIds[end - 1] & POSITION_MASK));
        }
        return segments;
    }

    private Program.Fold fold(int request) {
        return program.folds().get(program.requests().get(request).fold());
    }

    @Override
    public Class<Result> resultType() {
        return Result.class;
    }

    @Override
    public long weight() {
        return events.rawRows();
    }
}
