package dev.millrace.internal.duckdb;

import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.vector.Batch;
import dev.millrace.internal.vector.ColumnVector;
import dev.millrace.internal.vector.VectorCodec;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A query that is planned once, and read into memory many times. It lasts as long as its database. */
public final class PreparedRead {
    private final DuckDb database;
    private final ChunkSinkFunction sink;
    private final String sql;
    private final List<Column> columns;
    private final List<ColumnVector> empty;
    private @Nullable PreparedStatement statement;
    private int preparedAt;
    private int rows;

    PreparedRead(DuckDb database, ChunkSinkFunction sink, String sql, List<Column> columns) {
        this.database = database;
        this.sink = sink;
        this.sql = sql;
        this.columns = columns;
        this.empty = Lists.map(columns, ColumnVector::new);
    }

    /** The rows that the query has now, in new vectors. */
    public Batch read() {
        List<ColumnVector> vectors = new ArrayList<>(empty.size());
        empty.forEach(vector -> vectors.add(vector.newOfSameKind()));
        rows = 0;
        try {
            sink.pull(prepared()::execute, chunk -> {
                for (int i = 0; i < vectors.size(); i++) {
                    chunk.copyTo(i, vectors.get(i), rows);
                }
                rows += chunk.rows();
            });
        } catch (SQLException e) {
            throw new QueryException(e);
        }
        return new Batch(vectors, rows);
    }

    /** The driver closes a statement that fails, and DuckDB would plan one again at every run once the catalogue has changed. */
    private PreparedStatement prepared() throws SQLException {
        if (statement == null || statement.isClosed() || preparedAt != database.catalogueVersion()) {
            if (statement != null) {
                statement.close();
            }
            List<Column> stored = Lists.map(
                    columns,
                    column -> new Column(
                            column.name(), VectorCodec.of(column.type()).storageType()));
            statement = database.prepareStatement(sink.pulling(sql, stored));
            preparedAt = database.catalogueVersion();
        }
        return statement;
    }
}
