package dev.millrace.internal.exec;

import dev.millrace.internal.duckdb.DataChunk;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.Query;
import dev.millrace.internal.sql.Sql;
import dev.millrace.internal.sql.SqlType;
import dev.millrace.internal.vector.Batch;
import dev.millrace.internal.vector.ColumnVector;
import dev.millrace.internal.vector.VectorCodec;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/** Reads SQL expressions over the rows of a query into vectors. */
public final class BatchReader {
    private final List<ColumnVector> vectors = new ArrayList<>();
    private final List<Column> stored = new ArrayList<>();
    private final List<String> items = new ArrayList<>();

    /** Adds a new vector, and returns it. Its SQL must be of the {@link VectorCodec#storageType}. */
    public ColumnVector add(Column column, String sql) {
        ColumnVector vector = new ColumnVector(column);
        addAll(List.of(vector), List.of(sql));
        return vector;
    }

    /** Adds some vectors, with the SQL for each as {@link VectorCodec#encode} gives it. */
    public BatchReader addAll(List<ColumnVector> more, List<String> sql) {
        for (int i = 0; i < more.size(); i++) {
            Column column = new Column("v" + vectors.size(), more.get(i).codec().storageType());
            vectors.add(more.get(i));
            stored.add(column);
            items.add(column.as(sql.get(i)));
        }
        return this;
    }

    /** Makes room for the rows that are expected, since growing a vector copies it. */
    public void reserve(long rows) {
        vectors.forEach(vector -> vector.reserve(Math.toIntExact(rows)));
    }

    public Batch readAll(TaskContext context, Query rows) {
        AtomicInteger count = new AtomicInteger();
        pull(context, rows, chunk -> copy(chunk, count.getAndAdd(chunk.rows())));
        return new Batch(vectors, count.get());
    }

    /** Reads a chunk at a time. Each overwrites the one before. */
    public void forEachChunk(TaskContext context, Query rows, Consumer<Batch> action) {
        pull(context, rows, chunk -> {
            copy(chunk, 0);
            action.accept(new Batch(vectors, chunk.rows()));
        });
    }

    private void pull(TaskContext context, Query rows, Consumer<DataChunk> sink) {
        if (vectors.isEmpty()) {
            // A query must have a column, even if only its rows are counted.
            Column unused = new Column("v0", SqlType.BIGINT);
            context.pull(rows.select(unused.as(Sql.bigint(0))), List.of(unused), sink);
        } else {
            context.pull(rows.select(items), stored, sink);
        }
    }

    private void copy(DataChunk chunk, int first) {
        for (int i = 0; i < vectors.size(); i++) {
            chunk.copyTo(i, vectors.get(i), first);
        }
    }
}
