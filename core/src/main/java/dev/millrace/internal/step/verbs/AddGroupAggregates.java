package dev.millrace.internal.step.verbs;

import static java.util.stream.Collectors.joining;

import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.plan.Aggregation;
import dev.millrace.internal.plan.Blocks;
import dev.millrace.internal.plan.BoundStep;
import dev.millrace.internal.plan.JoinDistribution;
import dev.millrace.internal.plan.Part;
import dev.millrace.internal.plan.PlannedTable;
import dev.millrace.internal.plan.PlanningContext;
import dev.millrace.internal.plan.Schema;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.Query;
import java.util.List;
import java.util.stream.Stream;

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
        String sameGroup = Stream.concat(
                        Stream.of("true"), keys.stream().map(key -> "l." + key + " IS NOT DISTINCT FROM r." + key))
                .collect(joining(" AND "));
        String items = schema().physicalColumns().stream()
                .map(column -> (input.physicalColumns().contains(column) ? "l." : "r.") + column.sql())
                .collect(joining(", "));
        List<Part> parts = JoinDistribution.pair(
                planning,
                stored,
                keys,
                summary,
                keys,
                (left, right) -> Query.of("SELECT {} FROM ({}) l JOIN ({}) r ON {}", items, left, right, sameGroup));
        return new PlannedTable(schema(), parts, PlannedTable.Layout.UNORDERED);
    }
}
