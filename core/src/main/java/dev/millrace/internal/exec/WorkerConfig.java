package dev.millrace.internal.exec;

import dev.millrace.internal.base.files.DurableFiles;
import dev.millrace.internal.duckdb.DuckDb;
import dev.millrace.internal.sql.TimeSql;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.UUID;

/**
 * What a worker needs to know besides its task.
 *
 * @param blocks the folder for the files that tasks write
 * @param scratch a mounted folder, for what DuckDB spills and for copies of remote files
 */
public record WorkerConfig(TimeSql times, DurableFiles disk, String blocks, String scratch) implements Serializable {
    public DuckDb openDatabase(long memoryBytes) {
        return DuckDb.open(
                times, memoryBytes, Path.of(scratch, UUID.randomUUID().toString()));
    }
}
