package dev.millrace.internal.plan;

import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.SelectList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/**
 * A step that moves rows between tasks and passes their columns on, such as a join. It leaves behind the columns that
 * no later step uses, also those that keep the order, and gives nulls in their place.
 */
public interface NarrowingStep extends BoundStep {
    /** The columns of its input that the step itself reads. */
    List<Column> inputs();

    /** Plans the step for a table that may lack some columns, as {@code output} then does. */
    PlannedTable planNarrow(PlanningContext planning, PlannedTable input, Schema output);

    @Override
    default Predicate<String> needs(Predicate<String> isUsedLater) {
        return isUsedLater.or(Column.among(inputs()));
    }

    @Override
    default PlannedTable plan(PlanningContext planning, PlannedTable input) {
        return planNarrow(planning, input, schema());
    }

    @Override
    default PlannedTable plan(PlanningContext planning, PlannedTable input, Predicate<String> isUsedLater) {
        Predicate<String> isNeeded = needs(isUsedLater);
        Schema narrowInput = only(input.schema(), isNeeded);
        Schema narrow = only(schema(), isNeeded);
        // A query must have a column, even if only its rows are counted.
        if (narrow.equals(schema()) || narrowInput.columns().isEmpty()) {
            return plan(planning, input);
        }
        PlannedTable result =
                planNarrow(planning, RowWiseStep.keeping(narrowInput).plan(input), narrow);
        Map<Column, String> nulls = new HashMap<>();
        List<Column> kept = narrow.physicalColumns();
        Lists.filter(schema().physicalColumns(), column -> !kept.contains(column))
                .forEach(column -> nulls.put(column, column.type().cast("NULL")));
        SelectList items = SelectList.of(schema().physicalColumns(), nulls);
        return RowWiseStep.changing(schema(), nulls.keySet(), rows -> rows.project(items))
                .plan(result);
    }

    private static Schema only(Schema schema, Predicate<String> isNeeded) {
        RowOrder order = schema.order();
        // The origin stays, as it names the row in an error.
        boolean keepsOrder = order.hasOrigin() || order.ties().isEmpty() || order.isUsed(isNeeded);
        return schema.withColumns(Lists.filter(schema.columns(), column -> isNeeded.test(column.name())))
                .withOrder(keepsOrder ? order : order.lost());
    }
}
