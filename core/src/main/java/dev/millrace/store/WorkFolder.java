package dev.millrace.store;

import dev.millrace.error.MillraceException;
import dev.millrace.files.ContentHash;
import dev.millrace.files.Disk;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;

/** A work folder, locked for one run. The operating system holds the lock, so it ends with the process. */
public final class WorkFolder implements AutoCloseable {
    private final Path folder;
    private final FileChannel lock;
    private final Fingerprints fingerprints;
    private final Store store;
    private final History history;
    private final Receipts receipts;

    private WorkFolder(Path folder, FileChannel lock, String pipeline) throws IOException {
        this.folder = folder;
        this.lock = lock;
        Disk.delete(scratch());
        for (String child : List.of("manifests", "blocks", "notes", "scratch")) {
            Files.createDirectories(folder.resolve(child));
        }
        Path notes = folder.resolve("notes");
        this.fingerprints = new Fingerprints(notes.resolve("fingerprints"));
        this.store = new Store(folder.resolve("manifests"), blocks(), fingerprints);
        this.history = new History(notes.resolve("history-" + ContentHash.of(pipeline)));
        this.receipts = new Receipts(notes);
    }

    /**
     * Creates the folder if need be, and locks it.
     *
     * @param pipeline tells apart the pipelines that share the folder */
    public static WorkFolder open(Path root, String pipeline) {
        Path folder = root.toAbsolutePath().normalize().resolve("millrace-v" + Versions.FORMAT);
        try {
            Files.createDirectories(folder);
            FileChannel lock =
                    FileChannel.open(folder.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
            try {
                if (!tryLock(lock)) {
                    throw MillraceException.failure("another Millrace command is using the work folder " + root
                            + ". Wait for it to end, or choose another folder with --work.");
                }
                if (!Files.exists(folder.resolve(".gitignore"))) {
                    Disk.replace(folder.resolve(".gitignore"), "*\n");
                }
                return new WorkFolder(folder, lock, pipeline);
            } catch (IOException | RuntimeException e) {
                lock.close();
                throw e;
            }
        } catch (IOException e) {
            throw MillraceException.cannot("use the work folder " + root + " (--work chooses another)", e);
        }
    }

    private static boolean tryLock(FileChannel lock) throws IOException {
        try {
            return lock.tryLock() != null;
        } catch (OverlappingFileLockException heldByThisProcess) {
            return false;
        }
    }

    public Path path() {
        return folder;
    }

    public Path blocks() {
        return folder.resolve("blocks");
    }

    public Path scratch() {
        return folder.resolve("scratch");
    }

    public Fingerprints fingerprints() {
        return fingerprints;
    }

    public Store store() {
        return store;
    }

    public History history() {
        return history;
    }

    public Receipts receipts() {
        return receipts;
    }

    @Override
    public void close() {
        try (lock) {
            fingerprints.save();
            history.save();
        } catch (IOException e) {
            throw MillraceException.cannot("write to the work folder", e);
        }
    }
}
