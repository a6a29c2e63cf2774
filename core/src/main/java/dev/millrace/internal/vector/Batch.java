package dev.millrace.internal.vector;

import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.sql.Column;
import java.util.List;

/** The first {@code size} rows of some vectors. */
public record Batch(List<ColumnVector> vectors, int size) {
    /** All the rows of some vectors of equal capacity, of which there is at least one. */
    public static Batch of(List<ColumnVector> vectors) {
        return new Batch(vectors, vectors.get(0).capacity());
    }

    public List<Column> columns() {
        return Lists.map(vectors, ColumnVector::column);
    }
}
