package dev.millrace.internal.exec.store;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonDeserializer;
import com.google.gson.JsonParseException;
import com.google.gson.JsonSerializer;
import dev.millrace.error.MillraceException;
import dev.millrace.internal.base.files.DurableFiles;
import dev.millrace.internal.base.files.RemoteFileSystem;
import dev.millrace.internal.sql.DataFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The committed results of tasks. A result exists once, and only once, its manifest does. */
public final class ResultStore {
    /** Makes the files of the manifest that a thread is reading, so that one Gson serves all: making one takes longer than using it. */
    private static final ThreadLocal<Function<Entry, DataFile>> READER = new ThreadLocal<>();

    private static final Gson READING = json((JsonDeserializer<DataFile>)
            (json, type, context) -> READER.get().apply(context.deserialize(json, Entry.class)));

    private final JsonSideFiles notes;
    private final Path manifests;
    private final Path blocks;
    private final FileHashCache fingerprints;

    /**
     * What a manifest says of a file. The name is within the folder of blocks, so the work folder can move.
     *
     * @param stamp that of a remote file, which is never read just to check its hash
     */
    private record Entry(String file, String hash, @Nullable String stamp) {}

    ResultStore(JsonSideFiles notes, Path manifests, Path blocks, FileHashCache fingerprints) {
        this.notes = notes;
        this.manifests = manifests;
        this.blocks = blocks;
        this.fingerprints = fingerprints;
    }

    /** The result under a key, unless it was never committed or any part of it is missing or damaged. */
    public <R> Optional<R> find(TaskKey key, Class<R> type, String stage) {
        List<Entry> entries = new ArrayList<>();
        Function<Entry, DataFile> reader = entry -> {
            entries.add(entry);
            return new DataFile(blocks.resolve(entry.file()).toString(), entry.hash(), stage);
        };
        try {
            READER.set(reader);
            return JsonSideFiles.unseal(Files.readString(manifest(key)))
                    .map(json -> READING.fromJson(json, type))
                    .filter(result -> entries.stream().allMatch(this::isIntact));
        } catch (IOException | JsonParseException unreadable) {
            return Optional.empty();
        } finally {
            READER.remove();
        }
    }

    private boolean isIntact(Entry entry) {
        Path file = blocks.resolve(entry.file());
        try {
            return RemoteFileSystem.has(file)
                    ? DurableFiles.stamp(file).equals(entry.stamp())
                    : fingerprints.matches(file, entry.hash());
        } catch (IOException missing) {
            return false;
        }
    }

    public boolean hasManifest(TaskKey key) {
        return Files.exists(manifest(key));
    }

    /** Fails if an input has been touched since it was hashed: the task may have read some of each version. */
    public void checkInputs(Collection<DataFile> inputs) {
        for (DataFile input : inputs) {
            // Asking after each of a shuffle's remote blocks, for each of its readers, would take longer than the
            // shuffle.
            boolean isRemoteBlock = RemoteFileSystem.has(blocks) && input.path().startsWith(blocks);
            if (!isRemoteBlock && !fingerprints.isUntouched(input.path())) {
                throw MillraceException.failure(
                        input.name() + " changed during the run. Run again once nothing is writing to it.");
            }
        }
    }

    /** Publishes a result, whose files must already be durable. */
    public void commit(TaskKey key, Object result) {
        checkInputs(key.inputs());
        JsonSerializer<DataFile> writer = (file, unused, context) -> context.serialize(entry(file));
        try {
            notes.writeJson(manifest(key), json(writer).toJson(result));
        } catch (IOException e) {
            throw MillraceException.cannot("write to the work folder", e);
        }
    }

    private Entry entry(DataFile block) {
        Path file = block.path();
        try {
            if (RemoteFileSystem.has(file)) {
                return new Entry(DurableFiles.name(file), block.hash(), DurableFiles.stamp(file));
            }
            fingerprints.remember(file, block.hash());
            return new Entry(DurableFiles.name(file), block.hash(), null);
        } catch (IOException e) {
            throw MillraceException.cannot("write to the work folder", e);
        }
    }

    private Path manifest(TaskKey key) {
        return manifests.resolve(key.hash());
    }

    private static Gson json(Object fileAdapter) {
        return new GsonBuilder()
                .registerTypeAdapter(DataFile.class, fileAdapter)
                .create();
    }
}
