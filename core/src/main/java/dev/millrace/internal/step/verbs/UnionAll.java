package dev.millrace.internal.step.verbs;

import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.plan.BoundStep;
import dev.millrace.internal.plan.BoundTable;
import dev.millrace.internal.plan.Lineage;
import dev.millrace.internal.plan.Part;
import dev.millrace.internal.plan.PlannedTable;
import dev.millrace.internal.plan.PlannedTable.Layout;
import dev.millrace.internal.plan.PlanningContext;
import dev.millrace.internal.plan.RowOrder;
import dev.millrace.internal.plan.RowWiseStep;
import dev.millrace.internal.plan.Schema;
import dev.millrace.internal.sql.Column;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;

/** The rows of two tables together. No row moves: the parts of both become the parts of the result. */
record UnionAll(Schema schema, BoundTable other, JoinCondition columns) implements BoundStep {
    static UnionAll of(Schema input, BoundTable other, JoinCondition columns) {
        List<Column> common = Lists.map(
                columns.pairs(),
                pair -> pair.type().equals(pair.left().type())
                        ? pair.left()
                        : new Column(pair.left().name(), pair.type()));
        Schema schema = input.withColumns(common)
                .withOrder(input.order().plus(other.schema().order()))
                .withLabelContext(input.labelContext().withRowsOf(other.schema().labelContext()));
        return new UnionAll(schema, other, columns);
    }

    @Override
    public PlannedTable plan(PlanningContext planning, PlannedTable input) {
        PlannedTable second = planning.table(other);
        RowOrder order = schema.order();
        RowOrder first = input.schema().order();
        List<String> hidden = order.itemsOfSecond(first, second.schema().order());
        List<Part> parts = Lists.concat(
                convert(input, columns.left(), order.itemsOfFirst(first)), convert(second, columns.right(), hidden));
        boolean isLoose = input.layout() == Layout.UNORDERED || second.layout() == Layout.UNORDERED;
        return new PlannedTable(schema, parts, isLoose ? Layout.UNORDERED : Layout.STABLE);
    }

    private List<Part> convert(PlannedTable rows, List<String> values, List<String> hidden) {
        List<String> items = Lists.concat(Lists.zip(schema.columns(), values, Column::as), hidden);
        List<Column> before = rows.schema().columns();
        Predicate<String> keepsColumn =
                name -> Column.find(schema.columns(), name).equals(Column.find(before, name));
        RowWiseStep conversion = new RowWiseStep(schema, query -> query.select(items), keepsColumn, false);
        return conversion.plan(rows).parts();
    }

    @Override
    public List<String> reads() {
        return List.of(other.name());
    }

    @Override
    public Lineage trace(Lineage input, Function<BoundTable, Lineage> tables) {
        Lineage second = tables.apply(other);
        Lineage lineage = input.chosenBy(second.rows());
        for (String name : Column.names(schema.columns())) {
            lineage = lineage.with(name, Lineage.union(input.of(name), second.of(name)));
        }
        return second.summarised() ? lineage.afterSummary() : lineage;
    }
}
