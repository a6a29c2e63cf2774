package dev.millrace.internal.step.verbs;

import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.expr.TypedExpression;
import dev.millrace.internal.plan.BoundStep;
import dev.millrace.internal.plan.PlannedTable;
import dev.millrace.internal.plan.PlanningContext;
import dev.millrace.internal.plan.Schema;
import dev.millrace.internal.plan.Shuffle;
import dev.millrace.internal.sql.Column;
import java.util.List;
import java.util.Map;

/**
 * Gives each row the values of window functions that share a partition, once each partition lies within one part.
 */
record AddWindowColumns(Schema input, PartitionKeys partition, Map<Column, TypedExpression> windows)
        implements BoundStep {
    /** The SQL of each key, and those of the keys that are plain columns. */
    record PartitionKeys(List<String> sql, List<Column> plain) {}

    @Override
    public Schema schema() {
        return input.plus(List.copyOf(windows.keySet()));
    }

    @Override
    public PlannedTable plan(PlanningContext planning, PlannedTable rows) {
        List<String> items = Lists.map(schema().physicalColumns(), this::item);
        PlannedTable together = Shuffle.byKeys(planning, "shuffle", rows, partition.sql(), partition.plain());
        PlannedTable windowed =
                together.map(schema(), query -> query.select(items).withProbes(input.probes(windows.values(), query)));
        return new PlannedTable(schema(), windowed.parts(), PlannedTable.Layout.UNORDERED, together.partitioning());
    }

    private String item(Column column) {
        return windows.containsKey(column) ? column.as(windows.get(column).sql()) : column.sql();
    }
}
