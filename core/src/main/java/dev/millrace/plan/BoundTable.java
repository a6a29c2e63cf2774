package dev.millrace.plan;

import dev.millrace.error.Nearest;
import dev.millrace.error.Text;
import dev.millrace.sql.Column;
import java.util.List;
import java.util.function.Function;

/**
 * A table whose steps have all been checked.
 *
 * @param source gives the rows before the first step
 */
public record BoundTable(String name, Shape shape, Function<Planning, Table> source, List<Labelled> steps) {
    /**
     * A step with its name.
     *
     * @param label names the step in progress and in plans */
    public record Labelled(String label, BoundStep step) {}

    /** A column of this table, for a step of another. */
    public Column column(Text column) {
        return Column.find(shape.columns(), column.value())
                .orElseThrow(() -> column.mistake("'" + name + "' has no column '" + column + "'. "
                        + Nearest.hint(column.value(), Column.names(shape.columns()))));
    }
}
