package dev.millrace.internal.step.models;

import dev.millrace.error.MillraceException;
import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.base.error.SourceText;
import dev.millrace.internal.exec.Task;
import dev.millrace.internal.exec.TaskContext;
import dev.millrace.internal.exec.WrittenFile;
import dev.millrace.internal.plan.Blocks;
import dev.millrace.internal.plan.GroupPartitioner;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.Query;
import dev.millrace.internal.sql.Sql;
import dev.millrace.internal.sql.SqlType;
import dev.millrace.kernels.collect.GroupedIndex;
import java.io.Serializable;
import java.util.Iterator;
import java.util.List;

/** Predicts the rows of one part, and writes the new columns in their order. It holds the rows, and one model at a time. */
record PredictRows(Query rows, Query models, Columns columns, SourceText with, long weight)
        implements Task<PredictRows.Result> {
    private static final Column ROW = new Column(Sql.RESERVED + "position", SqlType.BIGINT);
    private static final Column MODEL_NUMBER = new Column(Sql.RESERVED + "model", SqlType.BIGINT);
    private static final Column GROUP = new Column(Sql.RESERVED + "described", SqlType.TEXT);

    /**
     * @param rowKeys SQL for a row's group
     * @param modelKeys SQL for a model's group, in the same types
     * @param sources SQL for each of the required columns
     */
    record Columns(
            List<String> rowKeys,
            List<String> modelKeys,
            List<Column> groups,
            List<FittedModel.RequiredColumn> requiredColumns,
            List<ModelInputs.Source> sources,
            PredictedColumns predicted)
            implements Serializable {}

    record Result(WrittenFile block, PredictionCounts counts) implements Serializable {}

    @Override
    public Result run(TaskContext context) {
        // The rows and the models may have columns of the same name, so only the models' keys meet the rows.
        String match = GroupKeySql.match(columns.rowKeys());
        Query wanted = context.materialise(Query.of(
                "SELECT *, {} FROM (SELECT {}, {}{} FROM ({})) SEMI JOIN ({}) ON {}",
                MODEL_NUMBER.as("row_number() OVER () - 1"),
                FitColumns.MODEL.sql(),
                GROUP.as(GroupPartitioner.describe(columns.groups())),
                GroupKeySql.items(columns.modelKeys()),
                models,
                rows,
                match));
        refuseDuplicateModels(context, wanted);
        List<ModelInputs.Source> sources = Lists.concat(
                columns.sources(), List.of(ModelInputs.Source.number(MODEL_NUMBER), ModelInputs.Source.number(ROW)));
        Query matched = Query.of(
                "SELECT * FROM (SELECT *, {} FROM ({})) LEFT JOIN (SELECT * EXCLUDE ({}) FROM ({})) ON {}",
                ROW.as("row_number() OVER () - 1"),
                rows,
                FitColumns.MODEL.sql(),
                wanted,
                match);
        ModelInputs inputs = ModelInputs.load(context, matched, context.count(rows), sources);
        int modelColumn = columns.sources().size();
        GroupedIndex byModel = inputs.rowsByValue(modelColumn, (int) context.count(wanted));
        Iterator<int[]> rowsOfModels =
                Lists.indexed(byModel.parts(), byModel::members).iterator();
        Predictions predictions = new Predictions(inputs, columns, inputs.column(modelColumn + 1));
        ModelJson.forEach(context, wanted, with.place(), model -> predictions.add(model, rowsOfModels.next()));
        return new Result(Blocks.write(context, predictions.batch()), predictions.counts());
    }

    private void refuseDuplicateModels(TaskContext context, Query wanted) {
        String sql = "SELECT count(*), min({}) FROM ({}) GROUP BY ({}) HAVING count(*) > 1 ORDER BY 2 LIMIT 1";
        Query duplicates = Query.of(
                sql, GROUP.sql(), wanted, GroupKeySql.names(columns.groups().size()));
        context.rows(duplicates).forEach(group -> {
            throw duplicateModels(with, group.integer(0), group.text(1));
        });
    }

    static MillraceException duplicateModels(SourceText with, long count, String group) {
        return MillraceException.failure(
                with.place(),
                "'" + with + "' has " + count + " models for " + group
                        + ", but a row can use only one. Keep one with 'filter' or 'distinct'.");
    }

    @Override
    public long heapBytes() {
        return GroupPartitioner.heapBytes(
                weight,
                columns.requiredColumns().size() + columns.predicted().columns().size() + 1);
    }
}
