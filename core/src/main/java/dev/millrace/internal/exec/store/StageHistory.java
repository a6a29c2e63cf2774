package dev.millrace.internal.exec.store;

import static java.util.stream.Collectors.joining;

import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.sql.DataFile;
import dev.millrace.internal.sql.TimeSql;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** What each stage of a pipeline read when it last ran. Comparing with it explains why a stage must run again. */
public final class StageHistory {
    /** @param inputs the hashes of the files that it read, by their names */
    private record StageRecord(String setting, Map<String, Set<String>> inputs, Set<String> keys) {}

    /** @param pipeline the path of the pipeline file from the work folder */
    private record Saved(String pipeline, Map<String, StageRecord> stages) {}

    private final ChecksummedJsonFiles jsonFiles;
    private final Path savedFile;
    private final String pipeline;
    private final Map<String, StageRecord> saved;
    private final Map<String, StageRecord> now;
    private Map<String, StageRecord> before;

    StageHistory(ChecksummedJsonFiles jsonFiles, Path savedFile, String pipeline) {
        this.jsonFiles = jsonFiles;
        this.pipeline = pipeline;
        this.savedFile = savedFile;
        this.saved = ChecksummedJsonFiles.read(savedFile, Saved.class)
                .map(Saved::stages)
                .orElse(Map.of());
        this.now = new ConcurrentHashMap<>(saved);
        this.before = saved;
    }

    void beginCommand() {
        before = Map.copyOf(now);
    }

    /** Records a stage that has finished. */
    public void record(String stage, List<TaskKey> keys, TimeSql times) {
        now.put(stage, recordOf(keys, times));
    }

    /** The keys of the tasks that each stage last had. */
    public Set<String> keys() {
        return keysOf(now);
    }

    /** Forgets the stages that the pipeline no longer has. */
    public void forgetAllBut(Set<String> keys) {
        now.values().removeIf(stage -> Collections.disjoint(stage.keys(), keys));
    }

    boolean isIn(Path file) {
        return file.equals(savedFile);
    }

    /** The keys in another pipeline's history, if that pipeline still matters. */
    static Set<String> keysIn(Path savedFile, Predicate<String> matters) {
        return ChecksummedJsonFiles.read(savedFile, Saved.class)
                .filter(saved -> matters.test(saved.pipeline()))
                .map(saved -> keysOf(saved.stages()))
                .orElse(Set.of());
    }

    private static Set<String> keysOf(Map<String, StageRecord> stages) {
        return stages.values().stream().flatMap(stage -> stage.keys().stream()).collect(Collectors.toSet());
    }

    /** Why some tasks of a stage, the {@code missing} of {@code all}, are not in the store. */
    public String reason(String stage, List<TaskKey> all, List<TaskKey> missing, TimeSql times) {
        StageRecord last = before.get(stage);
        if (last == null) {
            return "it has not run before";
        }
        if (!last.setting().equals(TaskKey.setting(times))) {
            return "the time zone or a version changed (it was " + last.setting() + ")";
        }
        List<String> changes = new ArrayList<>();
        recordOf(missing, times).inputs().forEach((name, hashes) -> {
            Set<String> hashesBefore = last.inputs().get(name);
            if (hashesBefore == null || !hashesBefore.containsAll(hashes)) {
                changes.add("'" + name + (hashesBefore == null ? "' is new" : "' changed"));
            }
        });
        Set<String> names = recordOf(all, times).inputs().keySet();
        last.inputs().keySet().stream()
                .filter(name -> !names.contains(name))
                .forEach(name -> changes.add("'" + name + "' is gone"));
        if (changes.isEmpty()) {
            return "its definition changed";
        }
        return changes.stream().limit(3).collect(joining(", "))
                + (changes.size() > 3 ? ", and " + (changes.size() - 3) + " more" : "");
    }

    private static StageRecord recordOf(List<TaskKey> keys, TimeSql times) {
        Map<String, Set<String>> inputs = new TreeMap<>();
        for (DataFile file : Lists.flatMap(keys, TaskKey::inputs)) {
            inputs.computeIfAbsent(file.name(), name -> new TreeSet<>()).add(file.hash());
        }
        Set<String> hashes = keys.stream().map(TaskKey::hash).collect(Collectors.toSet());
        return new StageRecord(TaskKey.setting(times), inputs, hashes);
    }

    void save() throws IOException {
        if (!now.equals(saved)) {
            jsonFiles.write(savedFile, new Saved(pipeline, now));
        }
    }
}
