package dev.millrace.internal.spark;

import dev.millrace.internal.exec.DaemonThreads;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.apache.spark.SparkContext;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.scheduler.SparkListenerTaskStart;

/**
 * Aborts the tasks that run too long, by having their executor replaced, since a hung task may ignore a request to
 * stop. Spark then gives the task to another executor.
 */
final class TaskTimeoutWatchdog extends SparkListener implements AutoCloseable {
    /** A task that takes too long this often is slow rather than hung. */
    private static final int MAX_TIMEOUTS = 3;

    private record Partition(int stage, int index) {}

    private final SparkContext context;
    private final Duration timeout;
    private final Map<Long, Future<?>> alarms = new ConcurrentHashMap<>();
    private final Map<Partition, Integer> timeouts = new ConcurrentHashMap<>();
    private final ScheduledExecutorService clock =
            Executors.newSingleThreadScheduledExecutor(new DaemonThreads("millrace-watchdog"));

    private TaskTimeoutWatchdog(SparkContext context, Duration timeout) {
        this.context = context;
        this.timeout = timeout;
    }

    static TaskTimeoutWatchdog start(SparkContext context, Duration timeout) {
        TaskTimeoutWatchdog watchdog = new TaskTimeoutWatchdog(context, timeout);
        context.addSparkListener(watchdog);
        return watchdog;
    }

    @Override
    public void onTaskStart(SparkListenerTaskStart started) {
        alarms.put(
                started.taskInfo().taskId(),
                clock.schedule(() -> abort(started), timeout.toMillis(), TimeUnit.MILLISECONDS));
    }

    @Override
    public void onTaskEnd(SparkListenerTaskEnd ended) {
        Future<?> alarm = alarms.remove(ended.taskInfo().taskId());
        if (alarm != null) {
            alarm.cancel(false);
        }
    }

    private void abort(SparkListenerTaskStart hung) {
        if (timeouts.merge(new Partition(hung.stageId(), hung.taskInfo().index()), 1, Integer::sum) >= MAX_TIMEOUTS) {
            context.cancelStage(
                    hung.stageId(),
                    "a task ran past --task-timeout " + MAX_TIMEOUTS + " times. Raise that, or lower --block-rows");
        } else if (context.isLocal()
                || !context.killAndReplaceExecutor(hung.taskInfo().executorId())) {
            context.killTaskAttempt(hung.taskInfo().taskId(), true, "it ran past --task-timeout");
        }
    }

    @Override
    public void close() {
        context.removeSparkListener(this);
        clock.shutdownNow();
    }
}
