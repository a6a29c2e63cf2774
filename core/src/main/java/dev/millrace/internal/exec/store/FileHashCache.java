package dev.millrace.internal.exec.store;

import dev.millrace.internal.base.files.ContentHash;
import dev.millrace.internal.base.files.DurableFiles;
import dev.millrace.internal.base.files.PathsAndUrls;
import dev.millrace.internal.base.files.RemoteFileSystem;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The content hashes of files. A file is hashed again only if its size, times or inode have changed.
 *
 * <p>The change time cannot be set back, so an edit that keeps the size and the modification time is still noticed. A remote
 * file is not read: its hash is that of its address and the store's own checksum.
 */
public final class FileHashCache {
    private record Entry(String stamp, String hash) {}

    private record Saved(Map<String, Entry> files) {}

    private final ChecksummedJsonFiles jsonFiles;
    private final Path savedFile;
    private final Map<String, Entry> known = new ConcurrentHashMap<>();

    /** The stamp that each file had when this command first looked at it. */
    private final Map<String, String> firstStamps = new ConcurrentHashMap<>();

    private volatile boolean changed;

    FileHashCache(ChecksummedJsonFiles jsonFiles, Path savedFile) {
        this.jsonFiles = jsonFiles;
        this.savedFile = savedFile;
        ChecksummedJsonFiles.read(savedFile, Saved.class).ifPresent(saved -> known.putAll(saved.files()));
    }

    public String hash(Path file) throws IOException {
        String stamp = DurableFiles.stamp(file);
        firstStamps.putIfAbsent(file.toString(), stamp);
        Entry before = known.get(file.toString());
        if (before != null && before.stamp().equals(stamp)) {
            return before.hash();
        }
        String hash = hashAfresh(file);
        put(file, new Entry(stamp, hash));
        return hash;
    }

    private static String hashAfresh(Path file) throws IOException {
        Optional<RemoteFileSystem> remote = RemoteFileSystem.of(file);
        if (remote.isPresent()) {
            return ContentHash.of(file + "\n" + remote.get().version(file));
        }
        waitForTheClockToTick(file);
        return ContentHash.of(file);
    }

    /** Starts another command, for which files may have changed since the last. */
    void beginCommand() {
        firstStamps.clear();
    }

    /** Whether a file exists and has this hash. */
    public boolean matches(Path file, String hash) {
        try {
            return hash(file).equals(hash);
        } catch (IOException unreadable) {
            return false;
        }
    }

    /** Whether a file has been left alone during this command. One that was changed and changed back has not. */
    boolean isUntouched(Path file) {
        try {
            return DurableFiles.stamp(file).equals(firstStamps.get(file.toString()));
        } catch (IOException gone) {
            return false;
        }
    }

    /** The stamp that a file had when it was last hashed, if it has been. */
    public String lastStamp(Path file) {
        Entry last = known.get(file.toString());
        return last == null ? "" : last.stamp();
    }

    /** Records the hash of a file that Millrace has just written. */
    public void remember(Path file, String hash) throws IOException {
        String stamp = DurableFiles.stamp(file);
        firstStamps.put(file.toString(), stamp);
        put(file, new Entry(stamp, hash));
    }

    private void put(Path file, Entry entry) {
        known.put(file.toString(), entry);
        changed = true;
    }

    void save() throws IOException {
        if (changed) {
            known.keySet().removeIf(this::isStale);
            jsonFiles.write(savedFile, new Saved(known));
            changed = false;
        }
    }

    /** A remote file is kept only if this command used it, since its store may not even be reachable. */
    private boolean isStale(String file) {
        return PathsAndUrls.isUrl(file) ? !firstStamps.containsKey(file) : !Files.exists(Path.of(file));
    }

    /** An edit within the same tick of the file system's clock as the last one would leave the stamp as it is. */
    private static void waitForTheClockToTick(Path file) throws IOException {
        Instant changedAt = ((FileTime) Files.getAttribute(file, "unix:ctime")).toInstant();
        long tickMillis = changedAt.equals(changedAt.truncatedTo(ChronoUnit.SECONDS)) ? 2000 : 20;
        long age = Duration.between(changedAt, Instant.now()).toMillis();
        try {
            Thread.sleep(Math.max(0, tickMillis - Math.abs(age)));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
