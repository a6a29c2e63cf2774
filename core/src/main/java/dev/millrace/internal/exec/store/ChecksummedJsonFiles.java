package dev.millrace.internal.exec.store;

import com.google.gson.Gson;
import com.google.gson.JsonParseException;
import dev.millrace.internal.base.files.ContentHash;
import dev.millrace.internal.base.files.DurableFiles;
import dev.millrace.internal.base.files.RemoteFileSystem;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/**
 * Reads and writes the work folder's JSON files, each under a line with its hash. One that cannot be read counts as
 * absent.
 */
record ChecksummedJsonFiles(DurableFiles disk) {
    private static final Gson JSON = new Gson();

    static <T> Optional<T> read(Path file, Class<T> type) {
        try {
            return verified(Files.readString(file)).map(json -> JSON.fromJson(json, type));
        } catch (IOException | JsonParseException unreadable) {
            return Optional.empty();
        }
    }

    void write(Path file, Object value) throws IOException {
        writeJson(file, JSON.toJson(value));
    }

    /** Writes a remote file in place, since a rename there is slow, and a truncated file fails its checksum anyway. */
    void writeJson(Path file, String json) throws IOException {
        if (RemoteFileSystem.has(file)) {
            disk.write(file, () -> Files.writeString(file, withChecksum(json)));
        } else {
            disk.replace(file, withChecksum(json));
        }
    }

    /** Writes without syncing, so a crash may lose the file or truncate it. */
    void writeUnsynced(Path file, String json) throws IOException {
        // A file system may flush a file that is truncated and written again, which takes ten times as long.
        disk.storage().remove(file);
        disk.storage().create(file, () -> Files.writeString(file, withChecksum(json)));
    }

    /** Puts a line of JSON under a line with its hash, so that damage is noticed even if it leaves valid JSON. */
    private static String withChecksum(String json) {
        return ContentHash.of(json) + "\n" + json;
    }

    static Optional<String> verified(String text) {
        String json = text.substring(text.indexOf('\n') + 1);
        return text.equals(withChecksum(json)) ? Optional.of(json) : Optional.empty();
    }
}
