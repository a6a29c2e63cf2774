package dev.millrace.internal.spark;

import dev.millrace.error.MillraceException;
import dev.millrace.internal.base.files.DurableFiles;
import dev.millrace.internal.base.files.PathsAndUrls;
import dev.millrace.internal.base.files.RemoteFileSystem;
import dev.millrace.internal.exec.WorkerConfig;
import dev.millrace.internal.sql.DataFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;

/**
 * With a remote work folder, executors need share no disk with the driver. So the driver's own files, such as jars, are
 * put among the blocks when a task first needs them. No manifest names them, so they go when the folder is closed.
 */
final class DriverFileUploads {
    private final WorkerConfig config;
    private final Map<String, Path> copies = new ConcurrentHashMap<>();

    DriverFileUploads(WorkerConfig config) {
        this.config = config;
    }

    DataFile reachable(DataFile file) {
        if (!PathsAndUrls.isUrl(config.blocks()) || RemoteFileSystem.has(file.path())) {
            return file;
        }
        Path copy = copies.computeIfAbsent(file.location(), unused -> upload(file));
        return new DataFile(copy.toString(), file.hash(), file.name());
    }

    private Path upload(DataFile file) {
        Path copy =
                PathsAndUrls.parse(config.blocks()).resolve(UUID.randomUUID() + "/" + DurableFiles.name(file.path()));
        try {
            config.disk().write(copy, () -> Files.copy(file.path(), copy));
            return copy;
        } catch (IOException e) {
            throw MillraceException.cannot("copy " + file.name() + " to the work folder", e);
        }
    }

    /** Files may change between commands. */
    void forget() {
        copies.clear();
    }
}
