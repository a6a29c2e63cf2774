package dev.millrace.internal.plan;

import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.Query;
import dev.millrace.internal.sql.SelectList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/**
 * A step that handles each row alone, by wrapping the query of each part.
 *
 * @param keepsColumn whether the column of a name has the same values after the step
 * @param needed see {@link #needs}
 */
public record RowWiseStep(
        Schema schema,
        UnaryOperator<Query> wrap,
        Predicate<String> keepsColumn,
        boolean filters,
        UnaryOperator<Predicate<String>> needed)
        implements BoundStep {
    /** A step that may read any column. */
    public RowWiseStep(Schema schema, UnaryOperator<Query> wrap, Predicate<String> keepsColumn, boolean filters) {
        this(schema, wrap, keepsColumn, filters, isUsedLater -> name -> true);
    }

    /** A step that changes no value and removes no row. */
    public RowWiseStep(Schema schema, UnaryOperator<Query> wrap) {
        this(schema, wrap, schema::has, false);
    }

    /** A step that changes only what is known of the rows. */
    public static RowWiseStep describing(Schema schema) {
        return new RowWiseStep(schema, UnaryOperator.identity()).reading(List.of());
    }

    /** A step that changes the values of some columns, and removes no row. */
    public static RowWiseStep changing(Schema schema, Collection<Column> changed, UnaryOperator<Query> wrap) {
        return new RowWiseStep(schema, wrap, name -> Column.find(changed, name).isEmpty(), false);
    }

    /** A step that leaves only the columns of a schema. Its hidden ones may be ordinary columns of the input, as after a sort. */
    public static RowWiseStep keeping(Schema schema) {
        SelectList items = SelectList.of(schema.physicalColumns());
        return new RowWiseStep(schema, query -> query.project(items))
                .reading(schema.order().hidden());
    }

    /** The same step, which is known to read only these columns and to pass others on under their own names. */
    public RowWiseStep reading(Collection<Column> columns) {
        return needing(isUsedLater -> Column.among(columns).or(keepsColumn.and(isUsedLater)));
    }

    public RowWiseStep needing(UnaryOperator<Predicate<String>> needs) {
        return new RowWiseStep(schema, wrap, keepsColumn, filters, needs);
    }

    @Override
    public Predicate<String> needs(Predicate<String> isUsedLater) {
        Predicate<String> own = needed.apply(isUsedLater);
        return name -> (RowOrder.isTie(name) ? isUsedLater : own).test(name);
    }

    @Override
    public PlannedTable plan(PlanningContext planning, PlannedTable input) {
        return plan(input);
    }

    public PlannedTable plan(PlannedTable input) {
        Partitioning partitioning = input.partitioning().keeping(keepsColumn);
        return new PlannedTable(schema, Lists.map(input.parts(), this::wrap), input.layoutAs(schema), partitioning);
    }

    @Override
    public Optional<LiveRows> live(PlanningContext planning, LiveRows input) {
        return Optional.of(input.map(wrap));
    }

    private Part wrap(Part part) {
        ParquetTimeStatistics times = part.times().after(keepsColumn, filters);
        Optional<MergeableScan> range = part.range().map(scan -> scan.after(wrap));
        return new Part(wrap.apply(part.query()), part.rows(), part.origin(), times, range);
    }

    @Override
    public boolean keeps(String column) {
        return keepsColumn.test(column);
    }

    @Override
    public boolean isRowWise() {
        return true;
    }
}
