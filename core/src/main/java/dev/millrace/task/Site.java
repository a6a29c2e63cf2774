package dev.millrace.task;

import dev.millrace.duck.Database;
import java.io.Serializable;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.UUID;

/**
 * What a worker needs to know besides its task.
 *
 * @param blocks the folder for the files that tasks write
 * @param scratch the folder for what DuckDB spills
 * @param databaseBytes the memory of one worker's database
 */
public record Site(ZoneId zone, String blocks, String scratch, long databaseBytes) implements Serializable {
    public Database openDatabase() {
        return Database.open(
                zone, databaseBytes, Path.of(scratch, UUID.randomUUID().toString()));
    }
}
