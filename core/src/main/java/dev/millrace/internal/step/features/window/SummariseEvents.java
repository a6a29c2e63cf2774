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
import dev.millrace.internal.step.features.eval.FeaturePlan;
import dev.millrace.internal.step.features.eval.KeyedBatch;
import dev.millrace.internal.vector.Batch;
import java.util.List;
import java.util.stream.Stream;

/**
 * The task that writes the summary of one stretch of time: the state of every fold over its events, for each key.
 *
 * @param plan has one request for each fold
 */
record SummariseEvents(FeaturePlan plan, EventLoader events, long start) implements Task<WrittenFile> {
    private static final Column CODE = new Column("code", SqlType.BIGINT);

    @Override
    public WrittenFile run(TaskContext context) {
        String keys = Column.list(plan.keyColumns());
        Query keyed = Query.unionAll(Stream.concat(Stream.of(events.raw()), events.summaries().stream())
                .map(rows -> rows.select(keys))
                .toList());
        DictionaryEncoder encoder = new DictionaryEncoder(context, plan, keyed, events);
        Query everyKey = encoder.keys()
                .select(List.of(
                        DictionaryEncoder.KEY.sql(),
                        TimeExtent.TIME.as(Sql.bigint(Long.MAX_VALUE)),
                        CODE.as(DictionaryEncoder.KEY.sql() + "::BIGINT")));
        KeyedBatch queries = EventLoader.fill(
                context,
                KeyedBatch.forQueries(encoder.codes(), CODE, encoder.codes().count() - 1L),
                everyKey);
        Batch states = events.load(context, plan, encoder).states(queries);
        return context.offer(
                states,
                queries.slots(),
                offered -> context.write(
                        summary(offered, encoder),
                        Blocks.format(states.vectors().size())));
    }

    private Query summary(Query offered, DictionaryEncoder encoder) {
        DictionaryProjection projection = new DictionaryProjection(offered);
        encoder.addKeys(projection, CODE);
        projection.add(TimeExtent.TIME, Sql.bigint(start));
        for (int fold = 0; fold < plan.folds().size(); fold++) {
            for (Column stored : plan.stateColumns(fold)) {
                if (stored.type().equals(SqlType.BIGINT)) {
                    projection.keep(stored);
                } else {
                    projection.add(
                            stored, encoder.decode(projection, plan.folds().get(fold), stored));
                }
            }
        }
        return Blocks.stored(projection.query(), plan.summaryColumns());
    }

    @Override
    public long weight() {
        return events.rawRows();
    }

    @Override
    public long heapBytes() {
        return WindowTaskSizes.USUAL_BYTES_PER_WORD * weight() * plan.wordsPerEvent();
    }
}
