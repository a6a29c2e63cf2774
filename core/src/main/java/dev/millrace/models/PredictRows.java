package dev.millrace.models;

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
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.UnaryOperator;

/** Predicts the rows of one part, and writes the new columns in their order. It holds the rows, and one model at a time. */
record PredictRows(Query rows, Query models, Columns columns, Text with, long weight)
        implements Task<PredictRows.Result> {
    private static final Column MEAN = new Column("fit", SqlType.DOUBLE);
    private static final Column ERROR = new Column("se", SqlType.DOUBLE);
    private static final Column ROW = new Column(Sql.RESERVED + "position", SqlType.BIGINT);
    private static final Column OWNER = new Column(Sql.RESERVED + "model", SqlType.BIGINT);
    private static final Column GROUP = new Column(Sql.RESERVED + "described", SqlType.TEXT);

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
        // The rows and the models may have columns of the same name, so only the models' keys meet the rows.
        String match = Keys.match(columns.rowKeys());
        Query wanted = bench.keep(Query.of(
                "SELECT *, {} FROM (SELECT {}, {}{} FROM ({})) SEMI JOIN ({}) ON {}",
                OWNER.as("row_number() OVER () - 1"),
                FitColumns.MODEL.sql(),
                GROUP.as(WholeGroups.describe(columns.groups())),
                Keys.items(columns.modelKeys()),
                models,
                rows,
                match));
        refuseRivals(bench, wanted);
        List<Inputs.Source> sources = new ArrayList<>(columns.sources());
        sources.addAll(List.of(Inputs.Source.number(OWNER), Inputs.Source.number(ROW)));
        Inputs inputs = Inputs.load(
                bench,
                Query.of(
                        "SELECT * FROM (SELECT *, {} FROM ({})) LEFT JOIN (SELECT * EXCLUDE ({}) FROM ({})) ON {}",
                        ROW.as("row_number() OVER () - 1"),
                        rows,
                        FitColumns.MODEL.sql(),
                        wanted,
                        match),
                count(bench, rows),
                sources);
        int owners = columns.sources().size();
        Iterator<int[]> rowsOfModels =
                List.of(inputs.rowsByValue(owners, (int) count(bench, wanted))).iterator();
        Predictions predictions = new Predictions(inputs, columns.needs(), inputs.column(owners + 1));
        ModelText.forEach(bench, wanted, with.place(), model -> predictions.add(model, rowsOfModels.next()));
        Written block = new Outputs(predictions.means.length)
                .reals(MEAN, predictions.means)
                .reals(ERROR, predictions.errors)
                .write(bench, COLUMNS, UnaryOperator.identity());
        return new Result(block, predictions.counts());
    }

    private static long count(Workbench bench, Query query) {
        return bench.rows(query.select("count(*)")).get(0).integer(0);
    }

    private void refuseRivals(Workbench bench, Query wanted) {
        Query rivals = Query.of(
                "SELECT count(*), min({}) FROM ({}) GROUP BY ({}) HAVING count(*) > 1 ORDER BY 2 LIMIT 1",
                GROUP.sql(),
                wanted,
                Keys.names(columns.groups().size()));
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
        return WholeGroups.heapBytes(weight, columns.needs().size() + COLUMNS.size() + 1);
    }
}
