package dev.millrace.internal.plan;

import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.Query;
import dev.millrace.internal.sql.SelectList;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/**
 * A step that handles each row alone, by wrapping the query of each part.
 *
 * @param keepsColumn whether the column of a name has the same values after the step
 */
public record RowWiseStep(Schema schema, UnaryOperator<Query> wrap, Predicate<String> keepsColumn, boolean filters)
        implements BoundStep {
    /** A step that changes no value and removes no row. */
    public RowWiseStep(Schema schema, UnaryOperator<Query> wrap) {
        this(schema, wrap, name -> Column.find(schema.columns(), name).isPresent(), false);
    }

    /** A step that leaves only the columns of a schema. */
    public static RowWiseStep keeping(Schema schema) {
        SelectList items = SelectList.of(schema.physicalColumns());
        return new RowWiseStep(schema, query -> query.project(items));
    }

    @Override
    public PlannedTable plan(PlanningContext planning, PlannedTable input) {
        return plan(input);
    }

    public PlannedTable plan(PlannedTable input) {
        List<Part> parts = Lists.map(
                input.parts(),
                part -> new Part(
                        wrap.apply(part.query()),
                        part.rows(),
                        part.origin(),
                        part.times().after(keepsColumn, filters),
                        part.range().map(range -> range.after(wrap))));
        return new PlannedTable(
                schema, parts, input.layoutAs(schema), input.partitioning().keeping(keepsColumn));
    }

    @Override
    public boolean isRowWise() {
        return true;
    }
}
