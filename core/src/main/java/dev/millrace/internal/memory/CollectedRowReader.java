package dev.millrace.internal.memory;

import static java.util.Objects.requireNonNull;

import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.duckdb.ResultCursor;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.Query;
import dev.millrace.internal.vector.ColumnVector;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads the rows of some queries into memory, a batch at a time. DuckDB holds the result of one query at a time. */
public final class CollectedRowReader implements AutoCloseable {
    private final List<Column> columns;
    private final Iterator<Query> queries;
    private final Function<Query, ResultCursor> openCursor;
    private @Nullable ResultCursor cursor;
    private boolean closed;

    /** @param queries give the columns as a {@link CollectedRowEncoder} has them */
    public CollectedRowReader(List<Column> columns, List<Query> queries, Function<Query, ResultCursor> openCursor) {
        this.columns = columns;
        this.queries = queries.iterator();
        this.openCursor = openCursor;
    }

    /** The next rows, which are fewer than {@code maxRows} only at the end. */
    public List<JavaColumnView> next(int maxRows) {
        if (closed) {
            throw new IllegalStateException("this stream of batches has been closed");
        }
        List<ColumnVector> vectors = Lists.map(columns, JavaTypes::newVector);
        int rows = 0;
        for (; rows < maxRows && advance(); rows++) {
            for (int i = 0; i < vectors.size(); i++) {
                requireNonNull(cursor).copyTo(i, vectors.get(i), rows);
            }
        }
        int size = rows;
        return Lists.zip(columns, vectors, (column, vector) -> new JavaColumnView(column, vector, size));
    }

    private boolean advance() {
        while (cursor == null || !cursor.next()) {
            closeCursor();
            if (!queries.hasNext()) {
                return false;
            }
            cursor = openCursor.apply(queries.next());
        }
        return true;
    }

    @Override
    public void close() {
        closed = true;
        closeCursor();
    }

    private void closeCursor() {
        if (cursor != null) {
            cursor.close();
            cursor = null;
        }
    }
}
