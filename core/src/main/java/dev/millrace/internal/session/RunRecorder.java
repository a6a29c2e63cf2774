package dev.millrace.internal.session;

import dev.millrace.error.MillraceException;
import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.base.text.SecretMasker;
import dev.millrace.internal.exec.store.LastRun;
import dev.millrace.internal.exec.store.WorkFolder;
import dev.millrace.result.RunSummary;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Records when each stage and task ran, and saves that as the {@link LastRun}. Several threads may call it at once. */
final class RunRecorder {
    private static final int MAX_TIMED_TASKS = 200;

    private final long startedAt = System.currentTimeMillis();
    private final long origin = System.nanoTime();
    private final List<Entry> entries = new ArrayList<>();

    /** The run that is being recorded, until it is first saved just before its first task. */
    private @Nullable RunInfo notYetSaved;

    private record RunInfo(WorkFolder work, String engine, List<String> tables, LastRun.Options options) {}

    /** Executes a run, and saves its record in the work folder whether it succeeds or fails. */
    RunSummary record(CommandContext context, List<String> tables, Supplier<RunSummary> run) {
        RunInfo info = new RunInfo(context.work(), context.options().engine(), tables, context.optionsToRecord());
        synchronized (this) {
            notYetSaved = info;
        }
        try {
            RunSummary summary = run.get();
            save(info, LastRun.Outcome.DONE, "");
            return summary;
        } catch (RuntimeException | Error fault) {
            String error = fault instanceof MillraceException
                    ? String.valueOf(fault.getMessage())
                    : SecretMasker.hide(fault.toString());
            save(info, LastRun.Outcome.FAILED, context.spec().params().withoutSecrets(error));
            throw fault;
        }
    }

    synchronized Entry begin(LastRun.Signature signature) {
        Entry entry = new Entry(signature);
        entries.add(entry);
        return entry;
    }

    private synchronized void save(RunInfo info, LastRun.Outcome outcome, String error) {
        List<LastRun.StageRun> stages = Lists.map(entries, Entry::snapshot);
        LastRun run =
                new LastRun(startedAt, now(), outcome, error, info.engine(), info.tables(), info.options(), stages);
        info.work().record(run);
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

        /** Records the cache lookup. Before the first task the run is saved as interrupted, in case it is killed. */
        void found(int all, int inStore) {
            synchronized (RunRecorder.this) {
                tasks = all;
                cached = inStore;
                if (notYetSaved != null && inStore < all) {
                    save(notYetSaved, LastRun.Outcome.INTERRUPTED, "");
                    notYetSaved = null;
                }
            }
        }

        /** A task has just ended. */
        void ran(long nanos) {
            synchronized (RunRecorder.this) {
                runs.add(new LastRun.TaskRun(Math.max(start, now() - nanos / 1000), nanos / 1000));
            }
        }

        void finish() {
            synchronized (RunRecorder.this) {
                end = now();
            }
        }

        private LastRun.StageRun snapshot() {
            List<LastRun.TaskRun> longest = runs;
            if (runs.size() > MAX_TIMED_TASKS) {
                Comparator<LastRun.TaskRun> byTime = Comparator.comparingLong(LastRun.TaskRun::micros);
                longest = runs.stream()
                        .sorted(byTime.reversed())
                        .limit(MAX_TIMED_TASKS)
                        .toList();
            }
            return new LastRun.StageRun(
                    signature, tasks, cached, runs.size(), end >= 0, start, end >= 0 ? end : now(), longest);
        }
    }
}
