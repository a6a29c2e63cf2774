package dev.millrace.internal.exec.store;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonNull;
import com.google.gson.JsonPrimitive;
import com.google.gson.JsonSerializer;
import dev.millrace.internal.base.files.ContentHash;
import dev.millrace.internal.exec.Task;
import dev.millrace.internal.sql.DataFile;
import dev.millrace.internal.sql.Query;
import dev.millrace.internal.sql.RepeatedTimePolicy;
import dev.millrace.internal.sql.TimeSql;
import dev.millrace.result.SourceLocation;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/**
 * The identity of a task: a hash of its operation, its parameters, the contents of its inputs, the time zone and the
 * versions. Paths and places in the pipeline file are left out, so moving a project or adding a comment reruns nothing.
 */
public record TaskKey(String hash, List<DataFile> inputs) {
    private static final ThreadLocal<Set<DataFile>> SEEN = ThreadLocal.withInitial(LinkedHashSet::new);
    private static final Gson CANONICAL = new GsonBuilder()
            .registerTypeAdapter(
                    DataFile.class, (JsonSerializer<DataFile>) (file, type, json) -> new JsonPrimitive(see(file)))
            .registerTypeAdapter(Query.class, (JsonSerializer<Query>)
                    (query, type, json) -> new JsonPrimitive(query.render(TaskKey::see)))
            .registerTypeAdapter(
                    SourceLocation.class, (JsonSerializer<SourceLocation>) (place, type, json) -> JsonNull.INSTANCE)
            .create();

    public static TaskKey of(Task<?> task, TimeSql times) {
        try {
            String canonical = String.join("\n", setting(times), task.getClass().getName(), CANONICAL.toJson(task));
            return new TaskKey(ContentHash.of(canonical), List.copyOf(SEEN.get()));
        } finally {
            SEEN.remove();
        }
    }

    /** What all the keys of a run have in common. */
    static String setting(TimeSql times) {
        String repeats = times.overlap() == RepeatedTimePolicy.FAIL
                ? ""
                : " with " + times.overlap().name().toLowerCase(Locale.ROOT) + " repeated times";
        return times.zone().getId() + repeats + ", " + Versions.ofResults();
    }

    private static String see(DataFile file) {
        SEEN.get().add(file);
        return file.hash();
    }
}
