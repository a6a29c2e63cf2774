package dev.millrace.internal.step.features;

import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.plan.AuditCutOffContext;
import dev.millrace.internal.plan.BoundStep;
import dev.millrace.internal.plan.BoundTable;
import dev.millrace.internal.plan.LabelLookahead;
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
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * An expression over the row's own columns that the user declares to be a label.
 *
 * @param value the step that computes the columns, one for each lookahead
 */
record DeclaredLabel(BoundStep value, List<Column> columns, List<LabelSpan> spans, TimeColumn timeColumn)
        implements BoundStep {
    @Override
    public Schema schema() {
        return value.schema().withLabelContext(value.schema().labelContext().withOwnLabels(spans));
    }

    /** The value may have a window function, such as {@code lead}. */
    @Override
    public boolean readsOrder() {
        return timeColumn.schema().order().isUsed(value.needs(BoundStep.allColumns(false)));
    }

    @Override
    public PlannedTable plan(PlanningContext planning, PlannedTable input) {
        PlannedTable rows = value.plan(planning, input);
        List<TimeExtent> extents = timeColumn.index(planning, rows, bounds -> true);
        spans.forEach(span -> planning.keepRowsBefore(span, input));
        KnownLabelFilter filter = filter(planning, () -> input);
        filter.report(planning, rows, extents);
        return known(rows, extents, filter);
    }

    /** Takes the watermark from the whole input, so that it keeps the same rows as a full run. */
    @Override
    public PlannedTable replan(PlanningContext planning, PlannedTable input, AuditCutOffContext asOf) {
        PlannedTable rows = value.plan(planning, input);
        return known(rows, timeColumn.index(planning, rows, bounds -> true), filter(asOf.whole(), asOf.wholeInput()));
    }

    @Override
    public Lineage trace(Lineage input, Function<BoundTable, Lineage> tables) {
        Lineage computed = value.trace(input, tables);
        Lineage lineage = input;
        for (Column column : columns) {
            lineage = lineage.withLabel(column.name(), computed.of(column.name()));
        }
        return lineage;
    }

    private KnownLabelFilter filter(PlanningContext planning, Supplier<PlannedTable> input) {
        Optional<LabelLookahead> first = timeColumn.schema().labelContext().firstOwnLabel();
        TimeColumn time = timeColumn;
        Supplier<PlannedTable> rows = input;
        if (first.isPresent() && timeColumn.schema().roles().until().isEmpty()) {
            // Rows that earlier labels dropped still count towards the watermark. Planning the input records them.
            PlannedTable unused = input.get();
            PlannedTable all = planning.rowsBefore(first.get());
            time = TimeColumn.of(
                    all.schema(), "this table", spans.get(0).source().place(), timeColumn.times());
            rows = () -> all;
        }
        TableWatermark end =
                TableWatermark.of(planning.within("end"), time, rows, planning.tableName(), Long.MAX_VALUE);
        return new KnownLabelFilter(
                Lists.map(spans, span -> KnownLabelFilter.Limit.of(span, end, 0, planning.zone())), timeColumn);
    }

    private PlannedTable known(PlannedTable rows, List<TimeExtent> extents, KnownLabelFilter filter) {
        // A row with no time has no label, as nothing says whether that is known or on which side of a split it lies.
        String ifTimed = "CASE WHEN " + timeColumn.column().sql() + " IS NOT NULL THEN ";
        String items =
                "* REPLACE (" + Lists.join(columns, ", ", column -> column.as(ifTimed + column.sql() + " END")) + ")";
        BiFunction<Part, TimeExtent, Part> known = (part, extent) ->
                part.map(query -> filter.keepKnown(query, extent).select(items));
        return new PlannedTable(schema(), Lists.zip(rows.parts(), extents, known), rows.layoutAs(schema()));
    }
}
