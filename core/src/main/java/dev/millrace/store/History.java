package dev.millrace.store;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;

/** What each stage of a pipeline read when it last ran, from which follows why it must run again. */
public final class History {
    /** @param inputs the hashes of the files that it read, by their names */
    private record Seen(String setting, Map<String, Set<String>> inputs) {}

    private record Saved(Map<String, Seen> stages) {}

    private final Path note;
    private final Map<String, Seen> before;
    private final Map<String, Seen> now;

    History(Path note) {
        this.note = note;
        this.before = Notes.read(note, Saved.class).map(Saved::stages).orElse(Map.of());
        this.now = new ConcurrentHashMap<>(before);
    }

    /** Records a stage that has finished. */
    public void record(String stage, List<TaskKey> keys, ZoneId zone) {
        now.put(stage, seen(keys, zone));
    }

    /** Why some tasks of a stage, the {@code missing} of {@code all}, are not in the store. */
    public String reason(String stage, List<TaskKey> all, List<TaskKey> missing, ZoneId zone) {
        Seen last = before.get(stage);
        if (last == null) {
            return "it has not run before";
        }
        if (!last.setting().equals(TaskKey.setting(zone))) {
            return "the time zone or a version changed (it was " + last.setting() + ")";
        }
        List<String> changes = new ArrayList<>();
        seen(missing, zone).inputs().forEach((name, hashes) -> {
            Set<String> hashesBefore = last.inputs().get(name);
            if (hashesBefore == null || !hashesBefore.containsAll(hashes)) {
                changes.add("'" + name + (hashesBefore == null ? "' is new" : "' changed"));
            }
        });
        Set<String> names = seen(all, zone).inputs().keySet();
        last.inputs().keySet().stream()
                .filter(name -> !names.contains(name))
                .forEach(name -> changes.add("'" + name + "' is gone"));
        if (changes.isEmpty()) {
            return "its definition changed";
        }
        return changes.stream().limit(3).collect(joining(", "))
                + (changes.size() > 3 ? ", and " + (changes.size() - 3) + " more" : "");
    }

    private static Seen seen(List<TaskKey> keys, ZoneId zone) {
        Map<String, Set<String>> inputs = new TreeMap<>();
        for (TaskKey key : keys) {
            key.inputs()
                    .forEach(file -> inputs.computeIfAbsent(file.name(), name -> new TreeSet<>())
                            .add(file.hash()));
        }
        return new Seen(TaskKey.setting(zone), inputs);
    }

    void save() throws IOException {
        if (!now.equals(before)) {
            Notes.write(note, new Saved(now));
        }
    }
}
