package dev.millrace.cli;

import dev.millrace.internal.base.text.Words;
import dev.millrace.result.Progress;
import java.io.PrintWriter;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongSupplier;
import me.tongfei.progressbar.DelegatingProgressBarConsumer;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;
import org.jspecify.annotations.Nullable;

/** Shows progress: a line for each stage that was slow, or for all that ran, and on a terminal a bar below those lines. */
final class ProgressDisplay implements Progress, AutoCloseable {
    private static final String CLEAR_LINE = "\r\u001b[K";
    private static final int MAX_BAR_WIDTH = 100;
    private static final long SLOW_STAGE_NANOS = 1_000_000_000;

    private record Running(int tasks, int cached, long startNanos) {}

    private final PrintWriter err;
    private final @Nullable ProgressBar bar;
    private final Map<String, Running> running = new ConcurrentHashMap<>();
    private final long minListedNanos;
    private final LongSupplier clock;
    private long tasks;

    /** Java cannot tell whether standard error is a terminal, so the launcher gives its width. */
    private ProgressDisplay(PrintWriter err, long minListedNanos, LongSupplier clock) {
        int columns = Integer.getInteger("millrace.terminal.columns", 0);
        this.err = err;
        this.minListedNanos = minListedNanos;
        this.clock = clock;
        this.bar = columns > 0 ? Bar.on(err, Math.min(MAX_BAR_WIDTH, columns - 1)) : null;
    }

    /**
     * Lists the slow stages, or if {@code verbose}, all that ran a task.
     *
     * @param clock gives nanoseconds
     */
    static ProgressDisplay on(PrintWriter err, boolean verbose, LongSupplier clock) {
        return new ProgressDisplay(err, verbose ? 0 : SLOW_STAGE_NANOS, clock);
    }

    static ProgressDisplay barOnly(PrintWriter err) {
        return new ProgressDisplay(err, Long.MAX_VALUE, System::nanoTime);
    }

    /** In a class of its own, so that the library is loaded only for a terminal. */
    private static final class Bar {
        static ProgressBar on(PrintWriter err, int width) {
            return new ProgressBarBuilder()
                    .setTaskName("tasks")
                    .setInitialMax(0)
                    .setStyle(ProgressBarStyle.ASCII)
                    .hideEta()
                    .continuousUpdate()
                    .setUpdateIntervalMillis(100)
                    .setConsumer(new DelegatingProgressBarConsumer(
                            line -> err.append(CLEAR_LINE + line).flush(), width))
                    .build();
        }
    }

    @Override
    public synchronized void stageStarted(String stage, int total, int cached) {
        running.put(stage, new Running(total, cached, clock.getAsLong()));
        tasks += total;
        if (bar != null) {
            bar.maxHint(tasks).stepBy(cached);
        }
    }

    @Override
    public void taskFinished(String stage) {
        if (bar != null) {
            bar.step();
        }
    }

    @Override
    public void stageFinished(String stage) {
        Running done = running.remove(stage);
        if (done == null || done.cached() == done.tasks()) {
            return;
        }
        long nanos = clock.getAsLong() - done.startNanos();
        if (nanos >= minListedNanos) {
            String run = Words.count(done.tasks() - (long) done.cached(), "task");
            String line = String.format(
                    Locale.ROOT, "%s: %s run, %,d cached, %.1f s", stage, run, done.cached(), (double) nanos / 1e9);
            err.println((bar == null ? "" : CLEAR_LINE) + line);
        }
    }

    @Override
    public void close() {
        if (bar != null) {
            bar.close();
            err.append(CLEAR_LINE).flush();
        }
    }
}
