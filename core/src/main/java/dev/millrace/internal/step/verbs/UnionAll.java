package dev.millrace.internal.step.verbs;

import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.plan.BoundStep;
import dev.millrace.internal.plan.BoundTable;
import dev.millrace.internal.plan.Lineage;
import dev.millrace.internal.plan.Part;
import dev.millrace.internal.plan.PlannedTable;
import dev.millrace.internal.plan.PlanningContext;
import dev.millrace.internal.plan.RowOrder;
import dev.millrace.internal.plan.RowWiseStep;
import dev.millrace.internal.plan.Schema;
import dev.millrace.internal.sql.Column;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The rows of two tables together. No row moves: the parts of both become the parts of the result. */
record UnionAll(Schema schema, BoundTable other, JoinCondition columns) implements BoundStep {
    static UnionAll of(Schema input, BoundTable other, JoinCondition columns) {
        Schema schema = input.withColumns(Lists.map(
                        columns.pairs(),
                        pair -> pair.type().equals(pair.left().type())
                                ? pair.left()
                                : new Column(pair.left().name(), pair.type())))
                .withOrder(input.order().plus(other.schema().order()))
                .withLabelContext(input.labelContext().withRowsOf(other.schema().labelContext()));
        return new UnionAll(schema, other, columns);
    }

    @Override
    public PlannedTable plan(PlanningContext planning, PlannedTable input) {
        PlannedTable second = planning.table(other);
        RowOrder order = schema.order();
        RowOrder first = input.schema().order();
        List<Part> parts = Stream.of(
                        convert(input, columns.left(), order.itemsOfFirst(first)),
                        convert(
                                second,
                                columns.right(),
                                order.itemsOfSecond(first, second.schema().order())))
                .flatMap(table -> table.parts().stream())
                .toList();
        boolean isLoose =
                input.layout() == PlannedTable.Layout.UNORDERED || second.layout() == PlannedTable.Layout.UNORDERED;
        return new PlannedTable(schema, parts, isLoose ? PlannedTable.Layout.UNORDERED : PlannedTable.Layout.STABLE);
    }

    private PlannedTable convert(PlannedTable rows, List<String> values, List<String> hidden) {
        List<String> items = Stream.concat(
                        IntStream.range(0, values.size())
                                .mapToObj(i -> schema.columns().get(i).as(values.get(i))),
                        hidden.stream())
                .toList();
        return new RowWiseStep(
                        schema,
                        query -> query.select(items),
                        name -> Column.find(schema.columns(), name)
                                .equals(Column.find(rows.schema().columns(), name)),
                        false)
                .plan(rows);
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
