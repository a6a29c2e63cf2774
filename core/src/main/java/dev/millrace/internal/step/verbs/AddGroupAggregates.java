package dev.millrace.internal.step.verbs;

import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.plan.Aggregation;
import dev.millrace.internal.plan.Blocks;
import dev.millrace.internal.plan.JoinDistribution;
import dev.millrace.internal.plan.NarrowingStep;
import dev.millrace.internal.plan.PlannedTable;
import dev.millrace.internal.plan.PlanningContext;
import dev.millrace.internal.plan.Schema;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.Query;
import java.util.List;
import java.util.function.BinaryOperator;

/** Gives each row some aggregates of its group, by summarising the table and joining that back. */
record AddGroupAggregates(Schema schema, Aggregation aggregation) implements NarrowingStep {
    @Override
    public List<Column> inputs() {
        return aggregation.inputs();
    }

    @Override
    public PlannedTable planNarrow(PlanningContext planning, PlannedTable input, Schema output) {
        List<Column> own = input.schema().physicalColumns();
        List<String> keys = Lists.map(aggregation.groups(), Column::sql);
        String items = Lists.join(
                output.physicalColumns(), ", ", column -> (own.contains(column) ? "l." : "r.") + column.sql());
        BinaryOperator<Query> join = (left, right) -> left.join("INNER", right, aggregation.sameGroup(), items);
        PlannedTable stored = Blocks.withStableOrder(planning, input);
        PlannedTable summary = aggregation.plan(planning, "aggregate", stored);
        return PlannedTable.unordered(output, JoinDistribution.pair(planning, stored, keys, summary, keys, join));
    }
}
