package dev.millrace.models;

import static java.util.stream.Collectors.joining;

import dev.millrace.error.MillraceException;
import dev.millrace.error.Text;
import dev.millrace.plan.WholeGroups;
import dev.millrace.sql.Column;
import dev.millrace.sql.Query;
import dev.millrace.sql.Sql;
import dev.millrace.sql.SqlType;
import dev.millrace.task.Task;
import dev.millrace.task.Workbench;
import dev.millrace.task.Written;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** Predicts the rows of one part, and writes the new columns in their order. It holds the rows, and one model at a time. */
record PredictRows(Query rows, Query models, Columns columns, Text with, long weight)
        implements Task<PredictRows.Result> {
    private static final Column MEAN = new Column("fit", SqlType.DOUBLE);
    private static final Column ERROR = new Column("se", SqlType.DOUBLE);
    private static final Column ROW = new Column(Sql.RESERVED + "position", SqlType.BIGINT);
    private static final Column OWNER = new Column(Sql.RESERVED + "model", SqlType.BIGINT);

    static final List<Column> COLUMNS = List.of(MEAN, ERROR);

    /**
     * @param rowKeys SQL for a row's group
     * @param modelKeys SQL for a model's group, in the same types
     * @param sources how the rows meet each of the needs
     */
    record Columns(
            List<String> rowKeys,
            List<String> modelKeys,
            List<Column> groups,
            List<Model.Need> needs,
            List<Inputs.Source> sources)
            implements Serializable {}

    record Result(Written block, Predicted counts) implements Serializable {}

    @Override
    public Result run(Workbench bench) {
        Query keyed = bench.keep(rows.select(ROW.as("row_number() OVER () - 1") + keyItems(columns.rowKeys())));
        Query wanted = bench.keep(Query.of(
                "SELECT *, {} FROM (SELECT *{} FROM ({})) m SEMI JOIN ({}) r ON {}",
                OWNER.as("row_number() OVER ()"),
                keyItems(columns.modelKeys()),
                models,
                keyed,
                sameGroup()));
        refuseRivals(bench, wanted);
        Inputs matches = Inputs.load(
                bench,
                bench.keep(Query.of(
                        "SELECT {}, {} FROM ({}) r JOIN ({}) m ON {} ORDER BY 1",
                        OWNER.sql(),
                        ROW.sql(),
                        keyed,
                        wanted,
                        sameGroup())),
                List.of(Inputs.Source.number(OWNER), Inputs.Source.number(ROW)));

        // A query must give some column, even to a model that needs none.
        List<Inputs.Source> sources = columns.sources().isEmpty()
                ? List.of(new Inputs.Source("0::DOUBLE", SqlType.DOUBLE))
                : columns.sources();
        Predictions predictions = new Predictions(Inputs.load(bench, rows, sources), columns.needs());
        AtomicInteger next = new AtomicInteger();
        ModelText.forEach(bench, wanted, with.place(), model -> {
            int start = next.getAndSet(matches.endOfRun(0, next.get()));
            predictions.add(
                    model,
                    Arrays.stream(matches.column(1), start, next.get())
                            .mapToInt(row -> (int) row)
                            .toArray());
        });
        Written block = new Outputs(predictions.means.length)
                .reals(MEAN, predictions.means)
                .reals(ERROR, predictions.errors)
                .write(bench, COLUMNS, UnaryOperator.identity());
        return new Result(block, predictions.counts());
    }

    private static String key(int index) {
        return Sql.RESERVED + "key_" + index;
    }

    /** Select items for the keys, each with a comma before it. */
    private static String keyItems(List<String> keys) {
        return IntStream.range(0, keys.size())
                .mapToObj(i -> ", " + keys.get(i) + " AS " + key(i))
                .collect(joining());
    }

    /** Null is a group of its own, so it matches itself. */
    private String sameGroup() {
        return IntStream.range(0, columns.groups().size())
                .mapToObj(i -> " AND r." + key(i) + " IS NOT DISTINCT FROM m." + key(i))
                .collect(joining("", "true", ""));
    }

    private void refuseRivals(Workbench bench, Query wanted) {
        Query rivals = Query.of(
                "SELECT count(*), min({}) FROM ({}) GROUP BY ({}) HAVING count(*) > 1 ORDER BY 2 LIMIT 1",
                WholeGroups.describe(columns.groups()),
                wanted,
                String.join(", ", columns.modelKeys()));
        bench.rows(rivals).forEach(group -> {
            throw MillraceException.failure(
                    with.place(),
                    "'" + with + "' has " + group.integer(0) + " models for " + group.text(1)
                            + ", but a row can use only one. Keep one with 'filter' or 'distinct'.");
        });
    }

    @Override
    public Class<Result> resultType() {
        return Result.class;
    }

    @Override
    public long heapBytes() {
        return WholeGroups.heapBytes(weight, columns.needs().size() + COLUMNS.size());
    }
}
