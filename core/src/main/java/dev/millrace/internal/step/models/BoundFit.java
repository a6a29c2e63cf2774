package dev.millrace.internal.step.models;

import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.base.text.Words;
import dev.millrace.internal.plan.Blocks;
import dev.millrace.internal.plan.BoundStep;
import dev.millrace.internal.plan.BoundTable;
import dev.millrace.internal.plan.GroupPartitioner;
import dev.millrace.internal.plan.Lineage;
import dev.millrace.internal.plan.Part;
import dev.millrace.internal.plan.PlannedTable;
import dev.millrace.internal.plan.PlanningContext;
import dev.millrace.internal.plan.RowOrder;
import dev.millrace.internal.plan.RowWiseStep;
import dev.millrace.internal.plan.Schema;
import dev.millrace.internal.sql.Column;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** A {@code fit} that has been checked. Its models are in the order of their groups. */
record BoundFit(GroupFitter fitter, Schema unordered) implements BoundStep {
    /** The fit that made a table's models, if it is in this pipeline and no later step reads another table. */
    static Optional<BoundFit> behind(BoundTable table) {
        for (int i = table.steps().size() - 1; i >= 0; i--) {
            BoundStep step = table.steps().get(i).step();
            if (step instanceof BoundFit fit) {
                return Optional.of(fit);
            }
            if (!step.reads().isEmpty()) {
                return Optional.empty();
            }
        }
        return table.from().flatMap(BoundFit::behind);
    }

    @Override
    public Schema schema() {
        return ordering().schema();
    }

    private RowWiseStep ordering() {
        return RowOrder.byCopiesOf(fitter.groups()).of(unordered);
    }

    @Override
    public boolean readsOrder() {
        return false;
    }

    @Override
    public PlannedTable plan(PlanningContext planning, PlannedTable input) {
        List<Column> kept = fitter.columns();
        // No fit depends on the order of its rows, so they need neither their hidden columns nor a sort.
        PlannedTable narrow =
                RowWiseStep.keeping(Schema.of(kept, RowOrder.BY_VALUE)).plan(input);
        List<FitGroups.Result> results = planning.run(
                "fit", distribute(planning, narrow), some -> new FitGroups(fitter, some, unordered.columns()));
        long groups =
                results.stream().mapToLong(result -> result.block().rows()).sum();
        long failed = results.stream().mapToLong(FitGroups.Result::failed).sum();
        planning.note(
                "fit",
                String.format(Locale.ROOT, "fitted %,d of %s", groups - failed, Words.count(groups, "model"))
                        + (failed == 0 ? "" : String.format(Locale.ROOT, "; %,d failed, and 'error' says why", failed)),
                Map.of("groups", groups, "failed", failed));
        return ordering().plan(Blocks.table(planning, unordered, Lists.map(results, FitGroups.Result::block)));
    }

    private List<? extends WholeGroups> distribute(PlanningContext planning, PlannedTable table) {
        GroupPartitioner partitioner = new GroupPartitioner(planning, table, fitter.groups(), fitter.heapColumns());
        Optional<List<Part>> together = partitioner.withoutShuffle();
        if (together.isPresent()) {
            partitioner.refuseTooLarge(together.get(), "count(*)");
            return Lists.map(together.get(), part -> new WholeGroups.InPart(part.query(), part.rows()));
        }
        List<ShuffledGroups> shuffled = ShuffledGroups.plan(planning, table, fitter.inputs(), partitioner.taskRows());
        partitioner.refuseTooLarge(
                Lists.map(shuffled, some -> new Part(some.keys(fitter.groups()), some.rows())),
                ShuffledGroups.GROUP_SIZE);
        return shuffled;
    }

    @Override
    public Lineage trace(Lineage input, Function<BoundTable, Lineage> tables) {
        Lineage lineage =
                input.chosenBy(input.of(Column.names(fitter.groups()))).afterSummary();
        for (Column column : FitColumns.ALL) {
            lineage = lineage.with(column.name(), input.across(Column.names(fitter.used())));
        }
        return lineage.leaving(unordered.columns(), input.anything());
    }
}
