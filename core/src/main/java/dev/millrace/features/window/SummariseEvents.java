package dev.millrace.features.window;

import dev.millrace.duck.ArrayColumn;
import dev.millrace.kernels.window.KeyTimeOrder;
import dev.millrace.plan.Blocks;
import dev.millrace.sql.Column;
import dev.millrace.sql.Query;
import dev.millrace.sql.Sql;
import dev.millrace.sql.SqlType;
import dev.millrace.task.Task;
import dev.millrace.task.Workbench;
import dev.millrace.task.Written;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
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
        int count = codes.keyCount();
        long[] endOfTime = new long[count];
        Arrays.fill(endOfTime, Long.MAX_VALUE);
        KeyTimeOrder everyKey =
                KeyTimeOrder.of(count, count, IntStream.range(0, count).toArray(), endOfTime, null);

        List<ArrayColumn> arrays = new ArrayList<>(
                List.of(ArrayColumn.of(CODE, LongStream.range(0, count).toArray())));
        Evaluation.run(bench, program, codes, everyKey, events, (fold, states) -> {
            List<Column> state = Summaries.state(program, fold);
            for (int i = 0; i < state.size(); i++) {
                arrays.add(ArrayColumn.of(
                        new Column(state.get(i).name(), SqlType.BIGINT),
                        i == 0 ? states.counts() : states.words()[i - 1]));
            }
        });
        return bench.offer(
                count, arrays, offered -> bench.write(summary(offered, codes), Blocks.format(Blocks.ROW_GROUP)));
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
}
