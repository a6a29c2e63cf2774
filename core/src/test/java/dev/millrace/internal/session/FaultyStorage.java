package dev.millrace.internal.session;

import dev.millrace.internal.base.files.DurableFiles;
import dev.millrace.internal.base.files.Storage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The real file system, until one chosen operation. It remembers what has not been synced, so that a crash can lose it. */
final class FaultyStorage implements Storage {
    enum Fault {
        /** The operation fails as on a full disk, and the process goes on. */
        FULL_DISK,
        /** The power is cut. Every unsynced name and every unsynced byte is lost. */
        POWER_CUT,
        /** The power is cut. The names all reached the disk, but the unsynced bytes did not. */
        POWER_CUT_KEEPING_NAMES
    }

    /** What the process meets once the power is gone. */
    static final class Dead extends Error {}

    private record Unsynced(Path folder, Producer undo) {}

    private final Fault fault;
    private final int faultAt;
    private final Path attic;
    private final Set<Path> unsyncedContents = new HashSet<>();
    private final List<Unsynced> unsyncedNames = new ArrayList<>();
    private int operations;

    /** @param attic an empty folder for what may have to come back */
    FaultyStorage(Fault fault, int faultAt, Path attic) {
        this.fault = fault;
        this.faultAt = faultAt;
        this.attic = attic;
    }

    synchronized boolean hasStruck() {
        return operations >= faultAt;
    }

    /** Leaves the files as they would be found when the power came back. */
    synchronized void loseUnsynced() throws IOException {
        for (Path path : unsyncedContents) {
            for (Path file : Files.isDirectory(path)
                    ? DurableFiles.filesBelow(path)
                    : Files.exists(path) ? List.of(path) : List.<Path>of()) {
                Files.write(file, new byte[(int) Files.size(file) / 2]);
            }
        }
        for (int i = unsyncedNames.size() - 1; i >= 0 && fault == Fault.POWER_CUT; i--) {
            if (Files.isDirectory(unsyncedNames.get(i).folder())) {
                unsyncedNames.get(i).undo().produce();
            }
        }
    }

    @Override
    public synchronized void create(Path path, Producer producer) throws IOException {
        if (operations + 1 <= faultAt || fault == Fault.FULL_DISK) {
            // The fault strikes in the middle of the writing, not before it.
            added(path);
            unsyncedContents.add(path);
            producer.produce();
        }
        next();
    }

    @Override
    public synchronized void createFolder(Path folder) throws IOException {
        next();
        LOCAL.createFolder(folder);
        added(folder);
    }

    @Override
    public synchronized void link(Path link, Path existing) throws IOException {
        next();
        LOCAL.link(link, existing);
        added(link);
    }

    @Override
    public synchronized void move(Path from, Path to) throws IOException {
        next();
        Path replaced = attic.resolve(Integer.toString(operations));
        if (Files.isRegularFile(to)) {
            Files.copy(to, replaced);
        }
        LOCAL.move(from, to);
        if (unsyncedContents.remove(from)) {
            unsyncedContents.add(to);
        }
        unsyncedNames.add(new Unsynced(to.getParent(), () -> {
            if (Files.isDirectory(from.getParent()) && Files.exists(to)) {
                Files.move(to, from);
            }
            if (Files.exists(replaced)) {
                Files.move(replaced, to, StandardCopyOption.REPLACE_EXISTING);
            }
        }));
    }

    @Override
    public synchronized void remove(Path path) throws IOException {
        next();
        Path kept = Files.move(path, attic.resolve(Integer.toString(operations)));
        unsyncedNames.add(
                new Unsynced(path.getParent(), () -> Files.move(kept, path, StandardCopyOption.REPLACE_EXISTING)));
    }

    @Override
    public synchronized void sync(Path path) throws IOException {
        next();
        unsyncedContents.remove(path);
        unsyncedNames.removeIf(name -> name.folder().equals(path));
    }

    private void added(Path path) {
        unsyncedNames.add(new Unsynced(path.getParent(), () -> new DurableFiles(LOCAL).delete(path)));
    }

    private void next() throws IOException {
        operations++;
        if (operations == faultAt && fault == Fault.FULL_DISK) {
            throw new IOException("No space left on device");
        }
        if (operations >= faultAt && fault != Fault.FULL_DISK) {
            throw new Dead();
        }
    }
}
