package dev.millrace.internal.duckdb;

import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.base.collect.LruCache;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.Query;
import dev.millrace.internal.sql.Sql;
import dev.millrace.internal.sql.SqlType;
import dev.millrace.internal.sql.TimeSql;
import dev.millrace.internal.vector.Batch;
import dev.millrace.internal.vector.VectorCodec;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** An embedded, in-memory DuckDB database, for one thread at a time. Every method may throw {@link QueryException}. */
public final class DuckDb implements AutoCloseable {
    /**
     * The planner knows which side of a join is small, and puts it on the right. Late materialisation fails with an internal
     * error on a LIMIT over a Parquet file's row numbers, and so does the rewriting of a filter on row_number() that is ordered
     * by one column. A try_cast that is pushed into the CSV reader becomes a cast.
     */
    private static final String DISABLED_OPTIMIZERS =
            "join_order,build_side_probe_side,late_materialization,top_n_window_elimination,type_pushdown";

    private static final int MAX_CONSTANT_RESULTS = 4096;

    /** Few, since a prepared statement may hold a file open. */
    private static final int MAX_PREPARED_STATEMENTS = 8;

    private final Connection connection;
    private final RemoteFileCache copies;
    private final Map<String, TextRow> constantResults = new LruCache<>(MAX_CONSTANT_RESULTS);
    private final Map<List<String>, PreparedStatement> preparedStatements =
            new LruCache<>(MAX_PREPARED_STATEMENTS, DuckDb::closeStatement);
    private volatile @Nullable Statement running;

    /** Null once this is closed, since it may then be serving another database. */
    private volatile @Nullable Instance instance;

    private LongConsumer heapCount = bytes -> {};
    private int threads = 1;
    private int inputs;
    private int executed;
    private boolean hasShapeFunctions;

    private DuckDb(Instance instance, TimeSql times, RemoteFileCache copies) throws SQLException {
        this.instance = instance;
        this.connection = instance.connect();
        this.copies = copies;
        try {
            configure(times);
        } catch (RuntimeException | Error failure) {
            // It would keep the instance running.
            connection.close();
            throw failure;
        }
    }

    private void configure(TimeSql times) {
        // Both default to the machine's.
        execute("SET TimeZone = " + Sql.text(times.zone().getId()) + "; SET Calendar = 'gregorian'");

        // In a query with any join, even that of a long IN list, DuckDB would hold a short vector back until after
        // longer ones. Rows that are matched by position must come in the same order whichever columns are read.
        execute("SET enable_caching_operators = false");

        // DuckDB would try most pairs of a join on inequalities if it guessed that one side is small, and its guess
        // can be far too low.
        execute("SET merge_join_threshold = 0; SET nested_loop_join_threshold = 0");
        disable(DISABLED_OPTIMIZERS);
    }

    /**
     * Opens a database with one thread.
     *
     * @param spillFolder a folder of this database's own, which DuckDB creates if it runs short of memory */
    public static DuckDb open(TimeSql times, long memoryBytes, Path spillFolder) {
        try {
            Instance instance = Instance.acquire(times, memoryBytes, spillFolder);
            return instance.closingOnFailure(
                    () -> new DuckDb(instance, times, new RemoteFileCache(Path.of(spillFolder + "-copies"))));
        } catch (SQLException e) {
            throw new QueryException(e);
        }
    }

    /** Starts loading DuckDB's library in the background, so that the first database opens sooner. */
    public static void preload() {
        Thread loader = new Thread(
                () -> {
                    try {
                        Class.forName("org.duckdb.DuckDBNative");
                        Class.forName("org.duckdb.DuckDBDriver");
                    } catch (ClassNotFoundException | LinkageError unloadable) {
                        // Opening a database meets the same fault, and reports it.
                    }
                },
                "millrace-preload");
        loader.setDaemon(true);
        loader.start();
    }

    /** The local copies of the remote files that queries read. */
    public RemoteFileCache copies() {
        return copies;
    }

    public PreviousFunctions previous() {
        return instance().previous();
    }

    public void useThreads(int count) {
        if (count != threads) {
            execute("SET threads = " + count);
            threads = count;
        }
    }

    public void execute(String sql) {
        executed++;
        run(statement -> statement.execute(sql));
    }

    /** Runs work in which every Parquet column that is written may hold nulls, whatever DuckDB knows of its values. */
    public <T> T withNullableColumns(Supplier<T> work) {
        disable(DISABLED_OPTIMIZERS + ",statistics_propagation");
        try {
            return work.get();
        } finally {
            disable(DISABLED_OPTIMIZERS);
        }
    }

    private void disable(String optimizers) {
        execute("SET disabled_optimizers = " + Sql.text(optimizers));
    }

    /** Runs a COPY, and returns the number of rows that it wrote. */
    public long copy(String sql) {
        return run(statement -> statement.executeLargeUpdate(sql));
    }

    /** The rows of a small result, as text. */
    public List<TextRow> rows(String sql) {
        List<TextRow> rows = new ArrayList<>();
        forEachRow(sql, rows::add);
        return rows;
    }

    /** The first row of a query that reads no file. It is cached, since each query takes about a millisecond. */
    public TextRow answer(String sql) {
        return constantResults.computeIfAbsent(sql, unused -> rows(sql).get(0));
    }

    /**
     * Runs a query to its end. The database can do other work while the rows are being read.
     *
     * @param version changes whenever a file that the query reads does. Until then, its prepared statement is reused
     */
    public ResultCursor cursor(String sql, String version) {
        List<String> key = List.of(sql, version);
        try {
            PreparedStatement cached = preparedStatements.remove(key);
            PreparedStatement statement = cached == null ? prepareStatement(sql) : cached;
            // The driver closes a statement that fails.
            return new ResultCursor(
                    statement.executeQuery(), () -> closeStatement(preparedStatements.put(key, statement)));
        } catch (SQLException e) {
            throw new QueryException(e);
        }
    }

    private static void closeStatement(@Nullable Statement statement) {
        try {
            if (statement != null) {
                statement.close();
            }
        } catch (SQLException e) {
            throw new QueryException(e);
        }
    }

    public void forEachRow(String sql, Consumer<TextRow> action) {
        run(statement -> {
            try (ResultSet result = statement.executeQuery(sql)) {
                int width = result.getMetaData().getColumnCount();
                while (result.next()) {
                    List<@Nullable String> cells = new ArrayList<>(width);
                    for (int column = 1; column <= width; column++) {
                        cells.add(result.getString(column));
                    }
                    action.accept(new TextRow(cells));
                }
            }
            return true;
        });
    }

    /** Hands over each value, or null, of a query's one column of bytes. */
    public void forEachBlob(String sql, Consumer<byte @Nullable []> action) {
        run(statement -> {
            try (ResultSet result = statement.executeQuery(sql)) {
                while (result.next()) {
                    action.accept(result.getBytes(1));
                }
            }
            return true;
        });
    }

    /** The columns of a query, which is bound but not run. */
    public List<Column> describe(String sql) {
        return Lists.map(rows("DESCRIBE " + sql), row -> new Column(row.text(0), new SqlType(row.text(1))));
    }

    /** Passes some fixed-width or text columns of a query to {@code sink}, chunk by chunk. Any error in the query is thrown. */
    public void pull(String sql, List<Column> columns, Consumer<DataChunk> sink) {
        run(statement -> {
            ChunkSinkFunction chunkSink = instance().chunkSink();
            chunkSink.pull(() -> statement.execute(chunkSink.pulling(sql, columns)), sink);
            return true;
        });
    }

    /** Runs {@code work}, during which the query that it is given has the columns and rows of a batch. */
    public <T> T offer(Batch batch, Function<Query, T> work) {
        return offer(batch, null, work);
    }

    /** The same with only some rows of the batch, in the order given, or with all if {@code rows} is null. */
    public <T> T offer(Batch batch, int @Nullable [] rows, Function<Query, T> work) {
        try {
            return instance().batchScan().offer(batch, rows, work);
        } catch (SQLException e) {
            throw new QueryException(e);
        }
    }

    /** Runs {@code work}, during which the query that it is given has the rows of a source. */
    public <T> T offer(TextRowSource rows, Function<Query, T> work) {
        try {
            return instance().textScan().offer(rows, work);
        } catch (SQLException e) {
            throw new QueryException(e);
        }
    }

    /** A table of these columns, with no rows yet, for prepared queries to scan. */
    public BatchInput newInput(List<Column> columns) {
        try {
            return new BatchInput(
                    connection,
                    "millrace_input_" + inputs++,
                    columns,
                    instance().writer());
        } catch (SQLException e) {
            throw new QueryException(e);
        }
    }

    /** Sets what {@link #countHeld} tells. It may throw, to refuse. */
    public void countHeldWith(LongConsumer count) {
        heapCount = count;
    }

    /** Reports heap that stays taken while the database is open, as by a table that its inputs are filled from. */
    public void countHeld(long bytes) {
        heapCount.accept(bytes);
    }

    /** Prepares a query that has each of the columns, of which there is at least one, in its {@link VectorCodec#storageType}. */
    public PreparedRead prepare(String sql, List<Column> columns) {
        return new PreparedRead(this, instance().chunkSink(), sql, columns);
    }

    PreparedStatement prepareStatement(String sql) throws SQLException {
        return withShapeFunctions(() -> connection.prepareStatement(sql));
    }

    /** Changes whenever the catalogue may have. */
    int catalogueVersion() {
        return inputs + executed + instance().chunkSink().functionCount();
    }

    /** Stops the running query, if any. This alone may be called from another thread. */
    public void interrupt() {
        Statement statement = running;
        try {
            if (statement != null) {
                statement.cancel();
            }
        } catch (SQLException ended) {
            // The query had already finished.
        }
    }

    interface Call<T> {
        T make() throws SQLException;
    }

    /**
     * Adds the {@link ShapeFunctions} when DuckDB first misses a name, as it loads its own extensions. Making them takes 5 ms,
     * which most databases are spared. Names are looked up before a statement runs, so the first try has done nothing.
     */
    private <T> T withShapeFunctions(Call<T> call) throws SQLException {
        try {
            return call.make();
        } catch (SQLException e) {
            if (hasShapeFunctions || !new QueryException(e).isUnknownName()) {
                throw e;
            }
            // First, so that an instance that got only some of them serves no other database.
            hasShapeFunctions = true;
            ShapeFunctions.register(connection);
            executed++;
            return call.make();
        }
    }

    private Instance instance() {
        Instance open = instance;
        if (open == null) {
            throw new IllegalStateException("the database has been closed");
        }
        return open;
    }

    private interface Work<T> {
        T on(Statement statement) throws SQLException;
    }

    private <T> T run(Work<T> work) {
        try {
            return withShapeFunctions(() -> {
                try (Statement statement = connection.createStatement()) {
                    running = statement;
                    return work.on(statement);
                }
            });
        } catch (SQLException e) {
            throw new QueryException(e);
        } finally {
            running = null;
        }
    }

    @Override
    public synchronized void close() {
        Instance used = instance;
        if (used == null) {
            return;
        }
        instance = null;
        // Inputs and the functions of shapes would stay in the catalogue. A query that is running may yet call back.
        boolean isReusable = inputs == 0 && !hasShapeFunctions && running == null;
        try {
            connection.close();
            if (isReusable) {
                used.release();
            } else {
                used.close();
            }
        } catch (SQLException e) {
            throw new QueryException(e);
        } finally {
            copies.clear();
        }
    }
}
