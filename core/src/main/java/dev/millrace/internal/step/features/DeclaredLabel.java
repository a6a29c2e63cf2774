package dev.millrace.internal.step.features;

import dev.millrace.internal.plan.AsOfContext;
import dev.millrace.internal.plan.BoundStep;
import dev.millrace.internal.plan.BoundTable;
import dev.millrace.internal.plan.LabelEnd;
import dev.millrace.internal.plan.Lineage;
import dev.millrace.internal.plan.Part;
import dev.millrace.internal.plan.PlannedTable;
import dev.millrace.internal.plan.PlanningContext;
import dev.millrace.internal.plan.Schema;
import dev.millrace.internal.plan.time.TimeColumn;
import dev.millrace.internal.plan.time.TimeExtent;
import dev.millrace.internal.sql.Column;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * An expression over the row's own columns that the user declares to be a label.
 *
 * @param value the step that computes the column
 */
record DeclaredLabel(BoundStep value, Column column, LabelSpan span, TimeColumn clock) implements BoundStep {
    @Override
    public Schema schema() {
        return value.schema().withEarlier(value.schema().earlier().withOwnLabels(List.of(span)));
    }

    @Override
    public PlannedTable plan(PlanningContext planning, PlannedTable input) {
        PlannedTable rows = value.plan(planning, input);
        List<TimeExtent> extents = clock.index(planning, rows, bounds -> true);
        planning.keepRowsBefore(span, input);
        LabelHorizon horizon = horizon(planning, () -> input);
        horizon.report(planning, rows, extents);
        return known(rows, extents, horizon);
    }

    /** The rows that a run keeps are kept. */
    @Override
    public PlannedTable replan(PlanningContext planning, PlannedTable input, AsOfContext rewind) {
        PlannedTable rows = value.plan(planning, input);
        return known(rows, clock.index(planning, rows, bounds -> true), horizon(rewind.whole(), rewind.wholeInput()));
    }

    @Override
    public Lineage trace(Lineage input, Function<BoundTable, Lineage> tables) {
        return input.withLabel(column.name(), value.trace(input, tables).of(column.name()));
    }

    private LabelHorizon horizon(PlanningContext planning, Supplier<PlannedTable> input) {
        Optional<LabelEnd> first = clock.schema().earlier().firstOwnLabel();
        Completeness end;
        if (first.isEmpty() || clock.schema().roles().until().isPresent()) {
            end = Completeness.of(planning.within("end"), clock, input, planning.tableName(), Long.MAX_VALUE);
        } else {
            // The table is no less complete for the rows that earlier labels have dropped, once they have been planned.
            PlannedTable unused = input.get();
            PlannedTable all = planning.rowsBefore(first.get());
            TimeColumn earlier =
                    TimeColumn.of(all.schema(), "this table", span.source().place(), clock.times());
            end = Completeness.of(planning.within("end"), earlier, () -> all, planning.tableName(), Long.MAX_VALUE);
        }
        return new LabelHorizon(
                List.of(LabelHorizon.Limit.of(span, end, 0, clock.times().zone())), clock);
    }

    private PlannedTable known(PlannedTable rows, List<TimeExtent> extents, LabelHorizon horizon) {
        // A row with no time has no label, as nothing says whether that is known or in which part of a split it lies.
        String items = "* REPLACE ("
                + column.as("CASE WHEN " + clock.column().sql() + " IS NOT NULL THEN " + column.sql() + " END") + ")";
        List<Part> parts = IntStream.range(0, extents.size())
                .mapToObj(i -> rows.parts()
                        .get(i)
                        .map(query -> horizon.keepKnown(query, extents.get(i)).select(items)))
                .toList();
        return new PlannedTable(schema(), parts, rows.layoutAs(schema()));
    }
}
