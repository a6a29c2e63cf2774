package dev.millrace.write;

import dev.millrace.error.MillraceException;
import dev.millrace.files.Disk;
import dev.millrace.store.Fingerprints;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/**
 * Keeps two runs with different work folders from publishing the same output at once. The lock is the operating system's,
 * on a hidden file that is removed afterwards.
 */
record OutputLock(Path file, FileChannel channel, Disk disk) implements AutoCloseable {
    static Path fileOf(Output output) {
        return Destination.beside(output.target(), "lock");
    }

    static OutputLock take(Output output, Disk disk) throws IOException {
        Path file = fileOf(output);
        disk.createFolders(Disk.parent(file));
        FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE)
                .close();
        try {
            String before = Fingerprints.stamp(file);
            FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE);
            try {
                // The last holder may have removed the file between its opening and its locking here.
                if (channel.tryLock() != null && Fingerprints.stamp(file).equals(before)) {
                    return new OutputLock(file, channel, disk);
                }
            } catch (IOException | OverlappingFileLockException e) {
                channel.close();
                throw e;
            }
            channel.close();
        } catch (NoSuchFileException | OverlappingFileLockException taken) {
            // Reported below.
        }
        throw MillraceException.failure("another Millrace run is publishing " + output.path()
                + ". Run again once it has ended, or write somewhere else.");
    }

    @Override
    public void close() throws IOException {
        try (channel) {
            disk.delete(file);
        }
    }
}
