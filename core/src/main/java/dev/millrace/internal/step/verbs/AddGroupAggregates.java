package dev.millrace.internal.step.verbs;

import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.plan.Aggregation;
import dev.millrace.internal.plan.Blocks;
import dev.millrace.internal.plan.BoundStep;
import dev.millrace.internal.plan.JoinDistribution;
import dev.millrace.internal.plan.PlannedTable;
import dev.millrace.internal.plan.PlanningContext;
import dev.millrace.internal.plan.Schema;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.Query;
import java.util.List;
import java.util.function.BinaryOperator;

/** Gives each row some aggregates of its group, by summarising the table and joining that back. */
record AddGroupAggregates(Schema input, Aggregation aggregation) implements BoundStep {
    @Override
    public Schema schema() {
        return input.plus(Lists.map(aggregation.calls(), Aggregation.Call::result));
    }

    @Override
    public PlannedTable plan(PlanningContext planning, PlannedTable rows) {
        PlannedTable stored = Blocks.withStableOrder(planning, rows);
        PlannedTable summary = aggregation.plan(planning, "aggregate", stored);
        List<String> keys = Lists.map(aggregation.groups(), Column::sql);
        String sameGroup = "true" + Lists.join(keys, "", key -> " AND l." + key + " IS NOT DISTINCT FROM r." + key);
        String items = Lists.join(
                schema().physicalColumns(),
                ", ",
                column -> (input.physicalColumns().contains(column) ? "l." : "r.") + column.sql());
        BinaryOperator<Query> join = (left, right) -> left.join("INNER", right, sameGroup, items);
        return PlannedTable.unordered(schema(), JoinDistribution.pair(planning, stored, keys, summary, keys, join));
    }
}
