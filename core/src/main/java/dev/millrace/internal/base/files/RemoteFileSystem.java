package dev.millrace.internal.base.files;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;

/**
 * A file system that is not mounted, such as HDFS or an object store. Its paths work with {@code Files}, but DuckDB cannot
 * open them. A file is durable once it is closed.
 */
public interface RemoteFileSystem {
    /** Finds such file systems. It is another module's, and is found at run time. */
    interface Provider {
        Path path(String scheme, String authority, String path);
    }

    static Optional<RemoteFileSystem> of(Path path) {
        return path.getFileSystem() instanceof RemoteFileSystem remote ? Optional.of(remote) : Optional.empty();
    }

    static boolean has(Path path) {
        return of(path).isPresent();
    }

    /** Whether a folder here is only the start of its files' names, so that it cannot be renamed in one step. */
    static boolean isObjectStore(Path path) {
        return of(path).filter(remote -> !remote.renamesFolders()).isPresent();
    }

    boolean renamesFolders();

    /** A string that changes whenever the file does. */
    String stamp(Path file) throws IOException;

    /** The store's own checksum or version of a file's contents. It says nothing about any other file. */
    String version(Path file) throws IOException;

    /** See {@link Lock#take}. */
    Optional<Lock> lock(Path path) throws IOException;

    void copyPermissions(Path from, Path to) throws IOException;
}
