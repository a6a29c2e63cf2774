package dev.millrace.internal.step.features.window;

import dev.millrace.internal.exec.Task;
import dev.millrace.internal.exec.TaskContext;
import dev.millrace.internal.exec.WrittenFile;
import dev.millrace.internal.plan.Blocks;
import dev.millrace.internal.plan.time.TimeExtent;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.Query;
import dev.millrace.internal.sql.Sql;
import dev.millrace.internal.sql.SqlType;
import dev.millrace.internal.vector.Batch;
import dev.millrace.internal.vector.ColumnVector;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Writes the summary of one stretch of time, by asking for all history at the end of time for every key.
 *
 * @param program has one request for each fold
 */
record SummariseEvents(FeaturePlan program, EventSource events, long start) implements Task<WrittenFile> {
    private static final Column CODE = new Column("code", SqlType.BIGINT);

    @Override
    public WrittenFile run(TaskContext context) {
        String keys = Column.list(program.keyColumns());
        Query keyed = Query.unionAll(Stream.concat(Stream.of(events.raw()), events.summaries().stream())
                .map(rows -> rows.select(keys))
                .toList());
        Dictionaries codes = new Dictionaries(context, program, keyed, events);
        Query everyKey = codes.keys()
                .select(List.of(
                        Dictionaries.KEY.sql(),
                        TimeExtent.TIME.as(Sql.bigint(Long.MAX_VALUE)),
                        CODE.as(Dictionaries.KEY.sql() + "::BIGINT")));
        BucketedEvents asks = BucketedEvents.ofAsks(context, codes, everyKey, CODE, codes.keyCount() - 1L);

        List<List<ColumnVector>> states = IntStream.range(0, program.folds().size())
                .mapToObj(fold -> SummaryColumns.state(program, fold).stream()
                        .map(stored -> asks.newColumn(new Column(stored.name(), SqlType.BIGINT)))
                        .toList())
                .toList();
        new WindowEvaluator(context, program, codes, events, false).answer(asks, (fold, state, bucket) -> {
            for (int i = 0; i < states.get(fold).size(); i++) {
                bucket.put(
                        i == 0 ? state.counts() : state.words()[i - 1],
                        states.get(fold).get(i).words()[0]);
            }
        });
        List<ColumnVector> arrays = Stream.concat(
                        Stream.of(asks.column(0)),
                        states.stream().flatMap(List::stream))
                .toList();
        return context.offer(
                Batch.of(arrays),
                asks.slots(), offered -> context.write(summary(offered, codes), Blocks.format(arrays.size())));
    }

    private Query summary(Query offered, Dictionaries codes) {
        DictionaryProjection projection = new DictionaryProjection(offered);
        codes.addKeys(projection, CODE);
        projection.add(TimeExtent.TIME, Sql.bigint(start));
        for (int fold = 0; fold < program.folds().size(); fold++) {
            for (Column stored : SummaryColumns.state(program, fold)) {
                boolean coded = !stored.type().equals(SqlType.BIGINT);
                projection.add(
                        stored,
                        coded
                                ? codes.decode(
                                        projection, program.folds().get(fold), stored)
                                : "s." + stored.sql());
            }
        }
        return Blocks.stored(projection.query(), SummaryColumns.columns(program));
    }

    @Override
    public Class<WrittenFile> resultType() {
        return WrittenFile.class;
    }

    @Override
    public long weight() {
        return events.rawRows();
    }

    @Override
    public long heapBytes() {
        return WindowTaskSizes.USUAL_CELL_BYTES * weight() * program.cellsForEachEvent();
    }
}
