package dev.millrace.internal.base.files;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;

/** A path that one holder has at a time. It ends with its process, so no one ever unlocks it by hand. */
public interface Lock extends AutoCloseable {
    /** Creates the path if need be, and locks it unless someone has. */
    static Optional<Lock> take(Path path) throws IOException {
        Optional<RemoteFileSystem> remote = RemoteFileSystem.of(path);
        return remote.isPresent() ? remote.get().lock(path) : LocalFileLock.take(path);
    }

    /** Ends the lock, and leaves nothing at its path. */
    void remove(DurableFiles disk) throws IOException;

    @Override
    void close() throws IOException;
}
