package dev.millrace.internal.sink;

import dev.millrace.error.MillraceException;
import dev.millrace.internal.base.files.DurableFiles;
import dev.millrace.internal.base.files.Lock;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;

/**
 * Keeps two runs with different work folders from publishing the same output at once. The lock has a hidden name, and
 * is removed afterwards.
 */
record OutputLock(Lock lock, DurableFiles disk) implements AutoCloseable {
    static Path fileOf(FileSink output) {
        return Destination.beside(output.target(), "lock");
    }

    static OutputLock take(FileSink output, DurableFiles disk) throws IOException {
        Path file = fileOf(output);
        disk.createFolders(DurableFiles.parent(file));
        Optional<Lock> lock = Lock.take(file);
        if (lock.isEmpty()) {
            throw MillraceException.failure("another Millrace run is publishing " + output.path()
                    + ". Run again once it has ended, or write somewhere else.");
        }
        return new OutputLock(lock.get(), disk);
    }

    @Override
    public void close() throws IOException {
        lock.remove(disk);
    }
}
