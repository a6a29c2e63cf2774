package dev.millrace.internal.plan;

import dev.millrace.internal.base.error.SourceText;
import dev.millrace.internal.sql.Column;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * A table whose steps have all been checked.
 *
 * @param from the table whose rows it starts with, if any
 * @param start the schema before the first step
 * @param source gives the rows before the first step
 */
public record BoundTable(
        String name,
        Schema schema,
        Optional<BoundTable> from,
        Schema start,
        Function<PlanningContext, PlannedTable> source,
        List<Labelled> steps) {
    /** A table of Millrace's own, which has no steps. */
    public BoundTable(String name, Schema schema, Function<PlanningContext, PlannedTable> source) {
        this(name, schema, Optional.empty(), schema, source, List.of());
    }

    /**
     * A step with its name.
     *
     * @param label names the step in progress and in plans */
    public record Labelled(String label, BoundStep step) {}

    /** The rows after the first steps, as a table of their own. */
    public BoundTable after(int count) {
        if (count == steps.size()) {
            return this;
        }
        Schema reached = count == 0 ? start : steps.get(count - 1).step().schema();
        return new BoundTable(
                name + ", after " + count + " steps", reached, from, start, source, steps.subList(0, count));
    }

    /**
     * The column of this table that matches another table's single key: the one of the same name, or else its own
     * single {@code key}.
     */
    public SourceText nameOfKey(SourceText key) {
        List<SourceText> own = schema.roles().key().orElse(List.of());
        return own.size() == 1 && !schema.has(key.value()) ? own.get(0) : key;
    }

    /** A column of this table, for a step of another. */
    public Column column(SourceText column) {
        return schema.column(column, "'" + name + "' has no column");
    }
}
