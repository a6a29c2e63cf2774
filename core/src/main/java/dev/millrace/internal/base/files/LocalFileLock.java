package dev.millrace.internal.base.files;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** A lock that the operating system holds. */
final class LocalFileLock implements Lock {
    /** Closing any channel to a file ends all the process's locks on it, so one that is held is never opened again. */
    private static final Map<Path, LocalFileLock> HELD = new HashMap<>();

    private final Path file;
    private final FileChannel channel;

    private LocalFileLock(Path file, FileChannel channel) {
        this.file = file;
        this.channel = channel;
    }

    static Optional<Lock> take(Path path) throws IOException {
        Path file = UserPaths.real(path.toAbsolutePath());
        synchronized (HELD) {
            if (HELD.containsKey(file)) {
                return Optional.empty();
            }
            FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE)
                    .close();
            try {
                String before = DurableFiles.stamp(file);
                FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE);
                try {
                    // The last holder may have removed the file between its opening and its locking here.
                    if (channel.tryLock() != null && DurableFiles.stamp(file).equals(before)) {
                        HELD.put(file, new LocalFileLock(file, channel));
                    }
                } finally {
                    if (!HELD.containsKey(file)) {
                        channel.close();
                    }
                }
            } catch (NoSuchFileException | OverlappingFileLockException taken) {
                return Optional.empty();
            }
            return Optional.ofNullable(HELD.get(file));
        }
    }

    @Override
    public void remove(DurableFiles disk) throws IOException {
        try {
            disk.delete(file);
        } finally {
            close();
        }
    }

    @Override
    public void close() throws IOException {
        synchronized (HELD) {
            HELD.remove(file, this);
            channel.close();
        }
    }
}
