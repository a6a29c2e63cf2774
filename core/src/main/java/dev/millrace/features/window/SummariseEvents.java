package dev.millrace.features.window;

import dev.millrace.duck.ArrayColumn;
import dev.millrace.plan.Blocks;
import dev.millrace.sql.Column;
import dev.millrace.sql.Query;
import dev.millrace.sql.Sql;
import dev.millrace.sql.SqlType;
import dev.millrace.task.Task;
import dev.millrace.task.Workbench;
import dev.millrace.task.Written;
import dev.millrace.time.Extent;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Writes the summary of one stretch of time, by asking for all history at the end of time for every key.
 *
 * @param program has one request for each fold
 */
record SummariseEvents(Program program, EventSource events, long start) implements Task<Written> {
    private static final Column CODE = new Column("code", SqlType.BIGINT);

    @Override
    public Written run(Workbench bench) {
        String keys = Column.list(program.keyColumns());
        Query keyed = Query.unionAll(Stream.concat(Stream.of(events.raw()), events.summaries().stream())
                .map(rows -> rows.select(keys))
                .toList());
        Codes codes = new Codes(bench, program, keyed, events);
        Query everyKey = codes.keys()
                .select(List.of(
                        Codes.KEY.sql(),
                        Extent.TIME.as(Sql.bigint(Long.MAX_VALUE)),
                        CODE.as(Codes.KEY.sql() + "::BIGINT")));
        Timeline asks = Timeline.ofAsks(bench, codes, everyKey, CODE, codes.keyCount() - 1L);

        List<List<ArrayColumn>> states = IntStream.range(0, program.folds().size())
                .mapToObj(fold -> Summaries.state(program, fold).stream()
                        .map(stored -> ArrayColumn.of(new Column(stored.name(), SqlType.BIGINT), asks.newColumn()))
                        .toList())
                .toList();
        new Evaluation(bench, program, codes, events, false).answer(asks, (fold, state, bucket) -> {
            for (int i = 0; i < states.get(fold).size(); i++) {
                bucket.put(
                        i == 0 ? state.counts() : state.words()[i - 1],
                        states.get(fold).get(i).words().get(0));
            }
        });
        List<ArrayColumn> arrays = Stream.concat(
                        Stream.of(ArrayColumn.of(CODE, asks.column(0))),
                        states.stream().flatMap(List::stream))
                .toList();
        return bench.offer(
                asks.slots(), arrays, offered -> bench.write(summary(offered, codes), Blocks.format(arrays.size())));
    }

    private Query summary(Query offered, Codes codes) {
        Projection projection = new Projection(offered);
        codes.addKeys(projection, CODE);
        projection.add(Extent.TIME, Sql.bigint(start));
        for (int fold = 0; fold < program.folds().size(); fold++) {
            for (Column stored : Summaries.state(program, fold)) {
                boolean coded = !stored.type().equals(SqlType.BIGINT);
                projection.add(
                        stored,
                        coded
                                ? codes.decode(
                                        projection, program.folds().get(fold).input(), stored)
                                : "s." + stored.sql());
            }
        }
        return Blocks.stored(projection.query(), Summaries.columns(program));
    }

    @Override
    public Class<Written> resultType() {
        return Written.class;
    }

    @Override
    public long weight() {
        return events.rawRows();
    }

    @Override
    public long heapBytes() {
        return Limits.USUAL_CELL_BYTES * weight() * program.cellsForEachEvent();
    }
}
