package dev.millrace.plan;

import dev.millrace.sql.Query;
import java.util.function.UnaryOperator;

/** A step that handles each row alone, by wrapping the query of each part. */
public record RowWise(Shape shape, UnaryOperator<Query> wrap) implements BoundStep {
    @Override
    public Table plan(Planning planning, Table input) {
        return input.map(shape, wrap);
    }

    @Override
    public boolean isRowWise() {
        return true;
    }
}
