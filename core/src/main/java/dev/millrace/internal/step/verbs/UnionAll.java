package dev.millrace.internal.step.verbs;

import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.plan.BoundStep;
import dev.millrace.internal.plan.BoundTable;
import dev.millrace.internal.plan.JoinKey;
import dev.millrace.internal.plan.Lineage;
import dev.millrace.internal.plan.Part;
import dev.millrace.internal.plan.PlannedTable;
import dev.millrace.internal.plan.PlannedTable.Layout;
import dev.millrace.internal.plan.PlanningContext;
import dev.millrace.internal.plan.RowWiseStep;
import dev.millrace.internal.plan.Schema;
import dev.millrace.internal.plan.UnionOrder;
import dev.millrace.internal.sql.Column;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * The rows of one table, and then those of another. No row moves: the parts of both become the parts of the result.
 *
 * @param columns those that both have. Any other is null in the rows of the table that lacks it
 */
public record UnionAll(Schema schema, BoundTable other, JoinCondition columns) implements BoundStep {
    static UnionAll of(Schema input, BoundTable other, JoinCondition columns) {
        List<Column> common = Lists.concat(
                Lists.map(
                        input.columns(),
                        column -> columns.pairOf(column)
                                .map(JoinKey.Bound::merged)
                                .orElse(column)),
                Lists.filter(other.schema().columns(), column -> !input.has(column.name())));
        Schema schema = input.withColumns(common)
                .withOrder(UnionOrder.of(input, other.schema()).order())
                .withLabelContext(input.labelContext().withRowsOf(other.schema().labelContext()));
        return new UnionAll(schema, other, columns);
    }

    @Override
    public PlannedTable plan(PlanningContext planning, PlannedTable input) {
        PlannedTable second = planning.table(other);
        List<Part> parts = Lists.concat(
                ofFirst(input.schema()).plan(input).parts(),
                ofSecond(input.schema()).plan(second).parts());
        // Layouts are listed from the most that can be known to the least.
        Layout least = Collections.max(List.of(input.layout(), second.layout()));
        return new PlannedTable(schema, parts, least);
    }

    /** Gives the rows of the step's input the columns of the union. */
    public RowWiseStep ofFirst(Schema input) {
        return conversion(
                input,
                pair -> pair.leftSql("", columns.times()),
                UnionOrder.of(input, other.schema()).first());
    }

    /** The same for the rows of the other table. */
    public RowWiseStep ofSecond(Schema input) {
        Schema second = other.schema();
        return conversion(
                second,
                pair -> pair.rightSql("", columns.times()),
                UnionOrder.of(input, second).second());
    }

    private RowWiseStep conversion(Schema rows, Function<JoinKey.Bound, String> side, UnionOrder.Side order) {
        List<String> values = Lists.map(
                schema.columns(),
                column -> columns.pairOf(column)
                        .map(side)
                        .orElseGet(() -> rows.has(column.name())
                                ? column.sql()
                                : column.type().cast("NULL")));
        List<String> items = Lists.concat(Lists.zip(schema.columns(), values, Column::as), order.items());
        Predicate<String> keepsColumn =
                name -> Column.find(schema.columns(), name).equals(Column.find(rows.columns(), name));
        return new RowWiseStep(schema, query -> order.prepare().apply(query).select(items), keepsColumn, false);
    }

    @Override
    public boolean readsOrder() {
        return false;
    }

    @Override
    public Optional<BoundTable> takesOrderOf() {
        return Optional.of(other);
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
            boolean isInBoth =
                    columns.pairs().stream().anyMatch(pair -> pair.left().isNamed(name));
            lineage = lineage.with(
                    name,
                    isInBoth
                            ? Lineage.stacking(List.of(input.of(name), second.of(name)))
                            : Lineage.union(input.of(name), second.of(name)));
        }
        return second.summarised() ? lineage.afterSummary() : lineage;
    }
}
