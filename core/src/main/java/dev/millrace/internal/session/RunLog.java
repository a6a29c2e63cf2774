package dev.millrace.internal.session;

import dev.millrace.error.MillraceException;
import dev.millrace.internal.base.text.SecretMasker;
import dev.millrace.internal.exec.store.LastRun;
import dev.millrace.internal.exec.store.WorkFolder;
import dev.millrace.result.RunSummary;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Notes when each stage and task ran. Several threads may call it at once. */
final class RunLog {
    private static final int TIMED_TASKS_IN_STAGE = 200;

    private final long startedAt = System.currentTimeMillis();
    private final long origin = System.nanoTime();
    private final List<Entry> entries = new ArrayList<>();

    /** The run that is being kept, until its first task is about to start. */
    private @Nullable Kept idle;

    private record Kept(WorkFolder work, String engine, List<String> tables, LastRun.Options options) {}

    /** Does a run, and leaves a note of it in the work folder however it ends. */
    RunSummary keep(WorkFolder work, String engine, List<String> tables, LastRun.Options options, Supplier<RunSummary> run) {
        Kept kept = new Kept(work, engine, tables, options);
        synchronized (this) {
            idle = kept;
        }
        try {
            RunSummary summary = run.get();
            save(kept, LastRun.Outcome.DONE, "");
            return summary;
        } catch (RuntimeException | Error fault) {
            save(
                    kept,
                    LastRun.Outcome.FAILED,
                    fault instanceof MillraceException
                            ? String.valueOf(fault.getMessage())
                            : SecretMasker.hide(fault.toString()));
            throw fault;
        }
    }

    synchronized Entry begin(LastRun.Signature signature) {
        Entry entry = new Entry(signature);
        entries.add(entry);
        return entry;
    }

    private synchronized void save(Kept kept, LastRun.Outcome outcome, String error) {
        List<LastRun.StageRun> stages = new ArrayList<>();
        for (Entry entry : entries) {
            stages.add(entry.soFar());
        }
        kept.work().record(new LastRun(startedAt, now(), outcome, error, kept.engine(), kept.tables(), kept.options(), stages));
    }

    private long now() {
        return (System.nanoTime() - origin) / 1000;
    }

    /** One stage. */
    final class Entry {
        private final LastRun.Signature signature;
        private final long start = now();
        private final List<LastRun.TaskRun> runs = new ArrayList<>();
        private int tasks;
        private int cached;
        private long end = -1;

        private Entry(LastRun.Signature signature) {
            this.signature = signature;
        }

        /** A run that is killed from its first task on can leave no note then, so it leaves one now. */
        void found(int all, int inStore) {
            synchronized (RunLog.this) {
                tasks = all;
                cached = inStore;
                if (idle != null && inStore < all) {
                    save(idle, LastRun.Outcome.INTERRUPTED, "");
                    idle = null;
                }
            }
        }

        /** A task has just ended. */
        void ran(long nanos) {
            synchronized (RunLog.this) {
                runs.add(new LastRun.TaskRun(Math.max(start, now() - nanos / 1000), nanos / 1000));
            }
        }

        void finish() {
            synchronized (RunLog.this) {
                end = now();
            }
        }

        private LastRun.StageRun soFar() {
            List<LastRun.TaskRun> longest = runs.size() <= TIMED_TASKS_IN_STAGE
                    ? runs
                    : runs.stream()
                            .sorted(Comparator.comparingLong(LastRun.TaskRun::micros)
                                    .reversed())
                            .limit(TIMED_TASKS_IN_STAGE)
                            .toList();
            return new LastRun.StageRun(
                    signature, tasks, cached, runs.size(), end >= 0, start, end >= 0 ? end : now(), longest);
        }
    }
}
