package dev.millrace.insights;

import dev.millrace.files.Disk;
import dev.millrace.files.UserPaths;
import dev.millrace.sql.Sql;
import java.io.IOException;
import java.nio.file.Path;

/** The releases of a pipeline's tables. They lie beside it, not in the work folder, because they cannot be made again. */
public record Ledgers(Path pipeline, Ledgers.Hasher hasher) {
    public interface Hasher {
        String hash(Path file) throws IOException;
    }

    public Ledger of(String table) {
        return new Ledger(
                Disk.parent(pipeline).resolve(UserPaths.beside("releases", pipeline, Sql.fold(table))), hasher);
    }
}
