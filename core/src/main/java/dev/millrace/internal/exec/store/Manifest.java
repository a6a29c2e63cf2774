package dev.millrace.internal.exec.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonParseException;
import com.google.gson.TypeAdapter;
import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonWriter;
import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.sql.DataFile;
import java.io.IOException;
import java.io.StringReader;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A task's result as it is stored: the list of the files that the task wrote, and then the result, which gives each file as
 * its index in that list.
 *
 * @param unread the rest of the JSON, which starts at the result
 */
record Manifest(List<Entry> files, JsonReader unread) {
    /** A manifest of any other version counts as absent. */
    private static final int VERSION = 2;

    /** The files of the result that a thread is reading or writing. It lets one Gson serve all, as making one is slow. */
    private static final ThreadLocal<List<DataFile>> FILES = new ThreadLocal<>();

    private static final Gson JSON = new GsonBuilder()
            .registerTypeAdapter(DataFile.class, new FileIndexes().nullSafe())
            .create();

    /**
     * One file.
     *
     * @param file its name within the folder of blocks, so that the work folder can move
     * @param stamp that of a remote file, which is never read just to check its hash
     */
    record Entry(String file, String hash, @Nullable String stamp) {}

    private static final class FileIndexes extends TypeAdapter<DataFile> {
        @Override
        public void write(JsonWriter json, DataFile file) throws IOException {
            json.value(FILES.get().size());
            FILES.get().add(file);
        }

        @Override
        public DataFile read(JsonReader json) throws IOException {
            return FILES.get().get(json.nextInt());
        }
    }

    static String json(Object result, Function<DataFile, Entry> describe) throws IOException {
        List<DataFile> files = new ArrayList<>();
        FILES.set(files);
        try {
            // Writing the result finds its files, which are stored before it.
            String resultJson = JSON.toJson(result);
            StringWriter text = new StringWriter();
            JsonWriter json = new JsonWriter(text).beginObject().name("version").value(VERSION);
            JSON.toJson(files.stream().map(describe).toArray(Entry[]::new), Entry[].class, json.name("files"));
            json.name("result").jsonValue(resultJson).endObject();
            return text.toString();
        } finally {
            FILES.remove();
        }
    }

    /** Reads as far as the list of files. It is empty if the manifest is damaged, or of another version. */
    static Optional<Manifest> read(Path path) throws IOException {
        Optional<String> text = ChecksummedJsonFiles.verified(new String(Files.readAllBytes(path), UTF_8));
        JsonReader json = new JsonReader(new StringReader(text.orElse("{}")));
        json.beginObject();
        boolean isCurrent = json.hasNext() && json.nextName().equals("version") && json.nextInt() == VERSION;
        if (!isCurrent || !json.nextName().equals("files")) {
            return Optional.empty();
        }
        Entry[] files = JSON.fromJson(json, Entry[].class);
        String unused = json.nextName();
        return Optional.of(new Manifest(List.of(files), json));
    }

    /** Reads the result, which can be done once. It is empty if the JSON does not fit the type. */
    <R> Optional<R> result(Class<R> type, Function<Entry, DataFile> locate) {
        FILES.set(Lists.map(files, locate));
        try {
            return Optional.of(type.cast(JSON.fromJson(unread, type)));
        } catch (JsonParseException misfit) {
            return Optional.empty();
        } finally {
            FILES.remove();
        }
    }
}
