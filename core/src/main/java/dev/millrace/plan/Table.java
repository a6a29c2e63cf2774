package dev.millrace.plan;

import dev.millrace.sql.Query;
import java.util.List;
import java.util.function.UnaryOperator;

/** A table as the planner knows it: at least one part, each of which a task can read alone. */
public record Table(Shape shape, List<Part> parts, Layout layout) {
    /** What is known of the order in which the parts give their rows. */
    public enum Layout {
        /** Part after part, in the order of {@link Shape#sortKeys}. */
        SORTED,
        /** The same at every reading, so that a row is known by its position. */
        FIXED,
        /** Any order: a part holds a join or a window function. */
        LOOSE
    }

    public Table {
        parts = parts.isEmpty() ? List.of(new Part(Query.noRows(shape.carried()), 0)) : List.copyOf(parts);
    }

    public long rows() {
        return Part.rows(parts);
    }

    /** The same rows, changed one by one. */
    public Table map(Shape changed, UnaryOperator<Query> wrap) {
        return new Table(changed, parts.stream().map(part -> part.map(wrap)).toList(), layoutAs(changed));
    }

    /** The layout of these rows in another shape, whose order they may not be in. */
    public Layout layoutAs(Shape changed) {
        // An order by value changes with any value.
        boolean sameOrder = changed.order().fromSource() && changed.sortKeys().equals(shape.sortKeys());
        return layout == Layout.SORTED && !sameOrder ? Layout.FIXED : layout;
    }
}
