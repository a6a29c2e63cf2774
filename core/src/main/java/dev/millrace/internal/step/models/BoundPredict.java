package dev.millrace.internal.step.models;

import dev.millrace.error.MillraceException;
import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.base.error.SourceText;
import dev.millrace.internal.exec.WrittenFile;
import dev.millrace.internal.plan.Blocks;
import dev.millrace.internal.plan.BoundStep;
import dev.millrace.internal.plan.BoundTable;
import dev.millrace.internal.plan.JoinKey;
import dev.millrace.internal.plan.Lineage;
import dev.millrace.internal.plan.LiveRows;
import dev.millrace.internal.plan.Part;
import dev.millrace.internal.plan.PartBatches;
import dev.millrace.internal.plan.PlannedTable;
import dev.millrace.internal.plan.PlanningContext;
import dev.millrace.internal.plan.RowOrder;
import dev.millrace.internal.plan.Schema;
import dev.millrace.internal.plan.Shuffle;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.Query;
import dev.millrace.internal.sql.SelectList;
import dev.millrace.internal.sql.SqlType;
import dev.millrace.result.SourceLocation;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** A {@code predict} that has been checked. Its tasks store only the new columns, which rejoin the rows by position. */
record BoundPredict(BoundTable models, PredictorColumns predictorColumns, PredictedColumns predicted, Schema schema)
        implements BoundStep {
    /** A model counts as one row for each so many characters of its text. */
    private static final int CHARACTERS_PER_ROW = 64;

    /** Some rows in a fixed order, and all the models that may be theirs. */
    private record Pair(Part rows, Query models) {}

    @Override
    public boolean readsOrder() {
        return false;
    }

    @Override
    public PlannedTable plan(PlanningContext planning, PlannedTable input) {
        SourceText with = predictorColumns.with();
        PlannedTable fitted = fitted(planning);
        List<FindModelColumns.Result> found = survey(planning, fitted);
        PredictRows.Columns columns = columns(planning, found);
        long weight =
                found.stream().mapToLong(FindModelColumns.Result::characters).sum() / CHARACTERS_PER_ROW;
        boolean broadcasts = columns.groups().isEmpty() || weight <= planning.blockRows();
        PlannedTable rows = broadcasts ? Blocks.withStableOrder(planning, input) : input;
        List<Pair> pairs = broadcasts ? broadcast(rows, fitted) : shuffle(planning, rows, fitted, weight, columns);
        List<PredictRows.Result> results = planning.run("predict", pairs, pair -> {
            Part part = pair.rows();
            return new PredictRows(part.query(), pair.models(), columns, with, part.rows());
        });
        results.stream()
                .map(PredictRows.Result::counts)
                .reduce(PredictionCounts.NONE, PredictionCounts::plus)
                .note(planning, models.name());

        List<Part> parts = Lists.zip(pairs, results, (pair, result) -> rejoin(pair.rows(), result.block()));
        return new PlannedTable(schema, parts, broadcasts ? rows.layoutAs(schema) : PlannedTable.Layout.STABLE);
    }

    private PredictRows.Columns columns(PlanningContext planning, List<FindModelColumns.Result> found) {
        List<JoinKey.Bound> keys = Lists.map(grouping(found), predictorColumns::key);
        List<FittedModel.RequiredColumn> requiredColumns =
                Lists.union(Lists.flatMap(found, FindModelColumns.Result::requiredColumns));
        return new PredictRows.Columns(
                Lists.map(keys, key -> key.leftSql("", planning.times())),
                Lists.map(keys, key -> key.rightSql("", planning.times())),
                Lists.map(keys, JoinKey.Bound::right),
                requiredColumns,
                Lists.map(requiredColumns, required -> predictorColumns.source(required.column(), required.isFactor())),
                predicted);
    }

    @Override
    public Optional<LiveRows> live(PlanningContext planning, LiveRows input) {
        PlannedTable fitted = fitted(planning);
        List<FindModelColumns.Result> found = survey(planning, fitted);
        List<SqlType> keyTypes =
                Lists.map(grouping(found), group -> predictorColumns.key(group).type());
        LiveModels held = new LiveModels(input, fitted, columns(planning, found), keyTypes, predictorColumns.with());
        return Optional.of(held.predicting(input).map(rows -> rows.project(SelectList.of(schema.physicalColumns()))));
    }

    /** The rows that have a model. Many tasks read them, so those that are costly to make are stored. */
    private PlannedTable fitted(PlanningContext planning) {
        List<Column> kept = Lists.plus(predictorColumns.ofModels(), FitColumns.MODEL);
        String hasModel = FitColumns.MODEL.sql() + " IS NOT NULL";
        PlannedTable fitted = planning.table(models)
                .map(
                        Schema.of(kept, RowOrder.BY_VALUE),
                        query -> query.where(hasModel).select(Column.list(kept)));
        return fitted.layout() == PlannedTable.Layout.UNORDERED
                ? Blocks.store(planning, "store models", fitted)
                : fitted;
    }

    private List<FindModelColumns.Result> survey(PlanningContext planning, PlannedTable fitted) {
        SourceLocation place = predictorColumns.with().place();
        return planning.run(
                "survey models", fitted.parts(), part -> new FindModelColumns(part.query(), place, part.rows()));
    }

    private List<String> grouping(List<FindModelColumns.Result> found) {
        List<List<String>> groupings = Lists.union(Lists.flatMap(found, FindModelColumns.Result::groupings));
        if (groupings.size() > 1) {
            throw MillraceException.failure(
                    predictorColumns.with().place(),
                    "some models in '" + models.name() + "' were grouped by " + groupings.get(0) + " and others by "
                            + groupings.get(1) + ". Keep one kind with 'filter'.");
        }
        return groupings.isEmpty() ? List.of() : groupings.get(0);
    }

    private static List<Pair> broadcast(PlannedTable rows, PlannedTable fitted) {
        Query all = Part.join(fitted.parts()).query();
        return Lists.map(rows.parts(), part -> new Pair(part, all));
    }

    /** A shard with a huge group is cut, as its rows need not meet each other. */
    private static List<Pair> shuffle(
            PlanningContext planning,
            PlannedTable rows,
            PlannedTable fitted,
            long weight,
            PredictRows.Columns columns) {
        int shards = Shuffle.shardCount(Math.max(rows.rows(), weight), planning.blockRows());
        Map<Integer, List<Part>> models = pieces(planning, "shuffle models", fitted, columns.modelKeys(), shards);
        List<Part> none = List.of(new Part(Query.noRows(fitted.schema().physicalColumns()), 0));
        List<Pair> pairs = new ArrayList<>();
        pieces(planning, "shuffle", rows, columns.rowKeys(), shards).forEach((shard, pieces) -> {
            Query ofShard = Part.join(models.getOrDefault(shard, none)).query();
            PartBatches.of(pieces, 2 * planning.blockRows()).forEach(batch -> pairs.add(new Pair(batch, ofShard)));
        });
        return pairs;
    }

    private static Map<Integer, List<Part>> pieces(
            PlanningContext planning, String what, PlannedTable table, List<String> keys, int shards) {
        List<Column> columns = table.schema().physicalColumns();
        String shard = Shuffle.byHash(keys, shards);
        return Shuffle.byShard(Shuffle.split(planning, what, table.parts(), columns, shard, shards, List.of()));
    }

    private Part rejoin(Part rows, WrittenFile block) {
        Query both = rows.query()
                .beside(Blocks.scan(block, predicted.columns()).query())
                .project(SelectList.of(schema.physicalColumns()));
        return new Part(both, block.rows(), rows.origin(), rows.times());
    }

    /** Models that were not fitted in this pipeline must be read to know their columns. */
    @Override
    public List<Column> columnsRead(PlanningContext planning, Schema rows) {
        List<String> names = BoundFit.behind(models)
                .map(BoundFit::fitter)
                .map(fitter -> Column.names(
                        Lists.concat(fitter.groups(), Lists.map(fitter.formula().variables(), ModelVariable::column))))
                .orElseGet(() -> {
                    List<FindModelColumns.Result> found = survey(planning, fitted(planning));
                    return Lists.concat(
                            grouping(found),
                            Lists.map(
                                    Lists.flatMap(found, FindModelColumns.Result::requiredColumns),
                                    FittedModel.RequiredColumn::column));
                });
        return Lists.filter(rows.columns(), column -> names.stream().anyMatch(column::isNamed));
    }

    @Override
    public List<String> reads() {
        return List.of(models.name());
    }

    /**
     * Which columns the models use is known only from their text, so to an audit a prediction may come from any. If they were
     * fitted in this pipeline, it uses only the source columns behind their formula and their groups.
     */
    @Override
    public Lineage trace(Lineage input, Function<BoundTable, Lineage> tables) {
        Set<Lineage.Mark> marks = BoundFit.behind(models)
                .map(fit -> input.anythingReading(Column.names(fit.fitter().columns())))
                .orElseGet(input::anything);
        return input.leaving(
                schema.columns(), Lineage.union(marks, tables.apply(models).anything()));
    }
}
