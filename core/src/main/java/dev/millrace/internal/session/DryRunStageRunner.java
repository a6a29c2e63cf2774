package dev.millrace.internal.session;

import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.exec.Stage;
import dev.millrace.internal.exec.UncachedTask;
import dev.millrace.internal.exec.store.LastRun;
import dev.millrace.internal.exec.store.TaskKey;
import dev.millrace.internal.exec.store.WorkFolder;
import dev.millrace.internal.plan.StageNotRun;
import dev.millrace.internal.plan.StageRunner;
import dev.millrace.internal.sql.TimeSql;
import dev.millrace.result.PlannedStage;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Looks stages up in the result store without running any, and records for each what would run and why. */
final class DryRunStageRunner implements StageRunner {
    private final WorkFolder work;
    private final TimeSql times;
    private final Set<String> allKeys = ConcurrentHashMap.newKeySet();
    private final Set<LastRun.Signature> signatures = ConcurrentHashMap.newKeySet();
    private final Map<String, PlannedStage> planned = Collections.synchronizedMap(new LinkedHashMap<>());

    DryRunStageRunner(WorkFolder work, TimeSql times) {
        this.work = work;
        this.times = times;
    }

    /** The stages in the order in which they were reached. */
    List<PlannedStage> planned() {
        return List.copyOf(planned.values());
    }

    Set<LastRun.Signature> signatures() {
        return signatures;
    }

    Set<String> keys() {
        return allKeys;
    }

    /** Whether every task was found, so that none is still unknown. */
    boolean isComplete() {
        return planned().stream()
                .allMatch(stage -> stage.status() == PlannedStage.Status.ALWAYS
                        || (stage.cached() == stage.tasks() && stage.status() != PlannedStage.Status.UNKNOWN));
    }

    void mustPublish(String label, String path) {
        String name = label + ": publish";
        planned.put(
                name,
                new PlannedStage(
                        name,
                        0,
                        0,
                        PlannedStage.Status.WOULD_RUN,
                        "'" + path + "' is missing, or is not what the cache holds"));
    }

    /** Runs planning that ends in the stage {@code last}. Returns false if an earlier stage is not cached. */
    boolean attempt(String last, Runnable planning) {
        try {
            planning.run();
            return true;
        } catch (StageNotRun unresolved) {
            defer(last, unresolved);
            return false;
        }
    }

    @Override
    public <R extends Serializable> List<R> run(Stage<R> stage) {
        List<TaskKey> keys = Lists.map(stage.tasks(), task -> TaskKey.of(task, times));
        signatures.add(LastRun.Signature.of(stage.name(), keys));
        List<R> results = new ArrayList<>();
        List<TaskKey> missing = new ArrayList<>();
        for (int i = 0; i < keys.size(); i++) {
            TaskKey key = keys.get(i);
            allKeys.add(key.hash());
            work.store()
                    .find(key, stage.tasks().get(i).resultType(), stage.name())
                    .ifPresentOrElse(results::add, () -> missing.add(key));
        }
        if (missing.isEmpty() && stage.tasks().stream().anyMatch(UncachedTask.class::isInstance)) {
            planned.put(stage.name(), new PlannedStage(stage.name(), keys.size(), 0, PlannedStage.Status.ALWAYS, ""));
        } else if (!keys.isEmpty()) {
            planned.put(
                    stage.name(),
                    new PlannedStage(
                            stage.name(),
                            keys.size(),
                            results.size(),
                            missing.isEmpty() ? PlannedStage.Status.CACHED : PlannedStage.Status.WOULD_RUN,
                            reason(stage.name(), keys, missing)));
        }
        if (!missing.isEmpty()) {
            throw new StageNotRun(stage.name());
        }
        return results;
    }

    private String reason(String stage, List<TaskKey> keys, List<TaskKey> missing) {
        if (missing.isEmpty()) {
            return "";
        }
        return missing.stream().allMatch(work.store()::hasManifest)
                ? "a cached file is missing or damaged"
                : work.history().reason(stage, keys, missing, times);
    }

    @Override
    public void defer(String label, StageNotRun cause) {
        if (!cause.stage().equals(label)) {
            String name = PipelineGraphNode.isStageOf(cause.stage(), label) ? label + ": the rest" : label;
            planned.put(name, new PlannedStage(name, 0, 0, PlannedStage.Status.UNKNOWN, "after " + cause.stage()));
        }
    }
}
