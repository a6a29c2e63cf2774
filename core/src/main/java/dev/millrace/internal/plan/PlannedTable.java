package dev.millrace.internal.plan;

import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.Query;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** A table as the planner knows it: at least one part, each of which a task can read alone. */
public record PlannedTable(Schema schema, List<Part> parts, Layout layout, Partitioning partitioning) {
    /** What is known of the order in which the parts give their rows. */
    public enum Layout {
        /** Part after part, in the order of {@link Schema#sortKeys}. */
        SORTED,
        /**
         * The same at every reading, so that a row is known by its position. No step's output may have a union in such
         * a part.
         */
        STABLE,
        /** Any order: a part holds a join or a window function. */
        UNORDERED
    }

    public PlannedTable(Schema schema, List<Part> parts, Layout layout) {
        this(schema, parts, layout, Partitioning.UNKNOWN);
    }

    public PlannedTable {
        partitioning = parts.isEmpty() ? Partitioning.UNKNOWN : partitioning;
        parts = parts.isEmpty() ? List.of(Part.empty(schema.physicalColumns())) : List.copyOf(parts);
    }

    public static PlannedTable unordered(Schema schema, List<Part> parts) {
        return new PlannedTable(schema, parts, Layout.UNORDERED);
    }

    public long rows() {
        return Part.rows(parts);
    }

    /** The same table, in which each part knows exactly how many rows it gives. */
    public PlannedTable counted(PlanningContext planning) {
        List<Long> counts = planning.queryEach("count the rows", parts, rows -> rows.select("count(*)"))
                .map(row -> row.integer(0))
                .toList();
        List<Part> exact = Lists.zip(parts, counts, (part, rows) -> new Part(part.query(), rows, part.origin()));
        return new PlannedTable(schema, exact, layout, partitioning);
    }

    /** The table after a change to the query of each part. */
    public PlannedTable map(Schema changed, UnaryOperator<Query> wrap) {
        List<Part> wrapped = Lists.map(parts, part -> part.map(wrap));
        return new PlannedTable(
                changed, wrapped, layoutAs(changed), wrapped.equals(parts) ? partitioning : Partitioning.UNKNOWN);
    }

    /** The table that some select items make of each part. */
    public PlannedTable select(Schema changed, List<String> items) {
        return map(changed, rows -> rows.select(items));
    }

    /** The rows that meet a condition. */
    public PlannedTable where(String condition) {
        return map(schema, rows -> rows.where(condition));
    }

    /** The layout of these rows in another schema, whose order they may not be in. */
    public Layout layoutAs(Schema changed) {
        // An order by value changes with any value.
        boolean sameOrder = changed.order().hasOrigin() && changed.sortKeys().equals(schema.sortKeys());
        return layout == Layout.SORTED && !sameOrder ? Layout.STABLE : layout;
    }

    /** The same rows in batches that share no value of these keys, if that takes no shuffle and no batch is too large. */
    public Optional<PlannedTable> regroupedBy(List<Column> keys, long batchRows) {
        Layout regrouped = layout == Layout.SORTED ? Layout.STABLE : layout;
        return partitioning
                .regroup(parts, keys, 2 * batchRows)
                .map(all -> new PlannedTable(schema, PartBatches.of(all, batchRows), regrouped).partitionedBy(keys));
    }

    /** This table, whose parts are known to share no value of these keys. */
    public PlannedTable partitionedBy(List<Column> keys) {
        return new PlannedTable(schema, parts, layout, Partitioning.by(schema, keys, parts.size()));
    }
}
