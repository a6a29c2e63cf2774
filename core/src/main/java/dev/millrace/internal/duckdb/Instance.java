package dev.millrace.internal.duckdb;

import dev.millrace.internal.sql.Sql;
import dev.millrace.internal.sql.TimeSql;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Deque;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.ConcurrentLinkedDeque;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBDriver;

/**
 * A running DuckDB and the Java functions in its catalogue, which serve one {@link DuckDb} after another.
 *
 * <p>Starting one takes about 20 ms, as long as the rest of a small run, so the process keeps a few that are idle, at about
 * 4 MB each. Tables, prepared statements and most settings belong to a connection, and each user has a new one.
 */
final class Instance {
    private static final int MAX_IDLE = 4;
    private static final long IDLE_BYTES = 16L << 20;

    /** A function cannot be dropped, and each list of types that is pulled adds one. */
    private static final int MAX_FUNCTIONS = 256;

    /** The most recently used comes first. */
    private static final Deque<Instance> IDLE = new ConcurrentLinkedDeque<>();

    private final DuckDBConnection owner;
    private final TimeSql times;
    private final BatchVectorWriter writer = new BatchVectorWriter();
    private final ChunkSinkFunction chunkSink;
    private final BatchTableFunction batchScan;
    private final TextTableFunction textScan;
    private final PreviousFunctions previous;

    private Instance(DuckDBConnection owner, TimeSql times) {
        this.owner = owner;
        this.times = times;
        this.chunkSink = new ChunkSinkFunction(owner);
        this.batchScan = new BatchTableFunction(owner, writer);
        this.textScan = new TextTableFunction(owner);
        this.previous = new PreviousFunctions(owner);
    }

    private static DuckDBConnection start(long memoryBytes, Path spillFolder) throws SQLException {
        Properties settings = new Properties();
        // With one thread, rows keep their order and callbacks run on the caller's thread.
        settings.setProperty("threads", "1");
        // A COPY that fails or is interrupted can deadlock with the threads that write its file. Other tasks keep the
        // cores busy anyway.
        settings.setProperty("async_threads", "0");
        settings.setProperty("memory_limit", memoryBytes + "B");
        settings.setProperty("temp_directory", spillFolder.toString());
        settings.setProperty("autoinstall_known_extensions", "false");
        settings.setProperty("autoload_known_extensions", "false");
        settings.setProperty("enable_external_file_cache", "false");
        settings.setProperty(DuckDBDriver.JDBC_STREAM_RESULTS, "false");
        return (DuckDBConnection) new DuckDBDriver().connect("jdbc:duckdb:", settings);
    }

    /** An idle instance, or else a new one. It has one thread, and is the caller's alone until it is released or closed. */
    static Instance acquire(TimeSql times, long memoryBytes, Path spillFolder) throws SQLException {
        for (Instance idle : List.copyOf(IDLE)) {
            if (idle.times.equals(times) && IDLE.remove(idle)) {
                return idle.closingOnFailure(() -> {
                    idle.limit(memoryBytes, spillFolder.toString());
                    return idle;
                });
            }
        }
        Instance started = new Instance(start(memoryBytes, spillFolder), times);
        return started.closingOnFailure(() -> {
            if (!times.isUtc()) {
                TimeZoneFunctions.register(started.owner, times);
            }
            return started;
        });
    }

    /** For work that readies this for a user, who would never get to close it. */
    <T> T closingOnFailure(DuckDb.Call<T> work) throws SQLException {
        try {
            return work.make();
        } catch (SQLException | RuntimeException | Error failure) {
            close();
            throw failure;
        }
    }

    /** Keeps this for another user, if it can be. The last one's connection must be closed. */
    void release() throws SQLException {
        if (chunkSink.functionCount() > MAX_FUNCTIONS || !reset()) {
            close();
            return;
        }
        IDLE.addFirst(this);
        Instance oldest = IDLE.size() > MAX_IDLE ? IDLE.pollLast() : null;
        if (oldest != null) {
            oldest.close();
        }
    }

    /** DuckDB refuses this once it has spilled, and after a fatal error. Setting the limit gives freed memory back to the system. */
    private boolean reset() {
        previous.start(List.of(), 0);
        try {
            execute("SET threads = 1");
            limit(IDLE_BYTES, "");
            return true;
        } catch (SQLException refused) {
            return false;
        }
    }

    private void limit(long memoryBytes, String spillFolder) throws SQLException {
        execute("SET temp_directory = " + Sql.text(spillFolder) + "; SET memory_limit = '" + memoryBytes + "B'");
    }

    private void execute(String sql) throws SQLException {
        try (Statement statement = owner.createStatement()) {
            statement.execute(sql);
        }
    }

    void close() throws SQLException {
        owner.close();
    }

    Connection connect() throws SQLException {
        return owner.duplicate();
    }

    BatchVectorWriter writer() {
        return writer;
    }

    ChunkSinkFunction chunkSink() {
        return chunkSink;
    }

    BatchTableFunction batchScan() {
        return batchScan;
    }

    TextTableFunction textScan() {
        return textScan;
    }

    PreviousFunctions previous() {
        return previous;
    }
}
