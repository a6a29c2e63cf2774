package dev.millrace.internal.step.verbs;

import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.expr.TypedExpression;
import dev.millrace.internal.plan.BoundStep;
import dev.millrace.internal.plan.LiveRows;
import dev.millrace.internal.plan.PlannedTable;
import dev.millrace.internal.plan.PlanningContext;
import dev.millrace.internal.plan.RowWiseStep;
import dev.millrace.internal.plan.Schema;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.Query;
import dev.millrace.internal.sql.SelectList;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/** The simple steps that one verb is made of, built up one after the other. */
final class StepSequence implements BoundStep {
    private final List<BoundStep> steps = new ArrayList<>();
    private Schema schema;

    StepSequence(Schema input) {
        this.schema = input;
    }

    /** The schema after the steps so far. */
    @Override
    public Schema schema() {
        return schema;
    }

    int size() {
        return steps.size();
    }

    void add(BoundStep step) {
        steps.add(step);
        schema = step.schema();
    }

    /** Adds or replaces columns, each computed from the rows as they were before any of them. */
    void assign(Map<String, TypedExpression> values) {
        Schema input = schema;
        List<Column> columns = new ArrayList<>(input.columns());
        Map<Column, String> computed = new HashMap<>();
        values.forEach((name, value) -> {
            Optional<Column> replaced = Column.find(columns, name);
            Column column = new Column(replaced.map(Column::name).orElse(name), value.type());
            replaced.ifPresentOrElse(old -> columns.set(columns.indexOf(old), column), () -> columns.add(column));
            computed.put(column, value.sql());
        });
        Schema output = input.withColumns(columns);
        SelectList items = SelectList.of(output.physicalColumns(), computed);
        UnaryOperator<Query> project = rows -> rows.project(items).withProbes(input.probes(values.values(), rows));
        add(RowWiseStep.changing(output, computed.keySet(), project)
                .reading(Lists.flatMap(values.values(), TypedExpression::reads)));
    }

    /** Removes the columns that the steps added for their own use. */
    void dropTemporaryColumns() {
        List<Column> kept = Lists.filter(schema.columns(), column -> !column.isReserved());
        if (kept.size() < schema.columns().size()) {
            add(RowWiseStep.keeping(schema.withColumns(kept)));
        }
    }

    @Override
    public PlannedTable plan(PlanningContext planning, PlannedTable input) {
        return plan(planning, input, name -> true);
    }

    @Override
    public PlannedTable plan(PlanningContext planning, PlannedTable input, Predicate<String> isUsedLater) {
        List<Predicate<String>> needs = BoundStep.needsOf(steps, isUsedLater);
        PlannedTable table = input;
        int staged = 0;
        for (int i = 0; i < steps.size(); i++) {
            staged += steps.get(i).isRowWise() ? 0 : 1;
            table = steps.get(i)
                    .plan(staged > 1 ? planning.within("pass " + staged) : planning, table, needs.get(i + 1));
        }
        return table;
    }

    @Override
    public Predicate<String> needs(Predicate<String> isUsedLater) {
        return BoundStep.needsOf(steps, isUsedLater).get(0);
    }

    @Override
    public Optional<LiveRows> live(PlanningContext planning, LiveRows input) {
        Optional<LiveRows> rows = Optional.of(input);
        for (BoundStep step : steps) {
            rows = rows.flatMap(before -> step.live(planning, before));
        }
        return rows;
    }

    @Override
    public boolean keeps(String column) {
        return steps.stream().allMatch(step -> step.keeps(column));
    }

    @Override
    public boolean isRowWise() {
        return steps.stream().allMatch(BoundStep::isRowWise);
    }
}
