package dev.millrace.spark;

import dev.millrace.error.MillraceException;
import dev.millrace.files.Disk;
import dev.millrace.task.OutOfRoom;
import dev.millrace.task.Site;
import dev.millrace.task.Task;
import dev.millrace.task.Worker;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.spark.TaskContext;
import org.jspecify.annotations.Nullable;
import scala.runtime.AbstractFunction1;

/** Runs one task on an executor. A fault in the data comes back as a value, because Spark would retry an exception. */
final class Attempt extends AbstractFunction1<scala.collection.Iterator<byte[]>, byte[]> implements Serializable {
    /** Either a task's result, or why it cannot have one. */
    record Outcome(@Nullable Serializable result, String failure) implements Serializable {}

    /** The executor's databases, for the one run that it serves at a time. */
    private record Bench(Site site, long databaseBytes, Worker worker) {}

    private static final AtomicReference<Bench> BENCH = new AtomicReference<>();
    private static final ScheduledExecutorService WATCH = Executors.newSingleThreadScheduledExecutor(work -> {
        Thread thread = new Thread(work, "millrace-cancellation");
        thread.setDaemon(true);
        return thread;
    });

    private final String stage;
    private final Site site;
    private final long databaseBytes;

    Attempt(String stage, Site site, long databaseBytes) {
        this.stage = stage;
        this.site = site;
        this.databaseBytes = databaseBytes;
    }

    @Override
    public byte[] apply(scala.collection.Iterator<byte[]> partition) {
        return Parcel.pack(run(Parcel.unpack(partition.next(), Task.class)));
    }

    private Outcome run(Task<?> task) {
        if (!Files.isDirectory(Path.of(site.blocks()))) {
            return new Outcome(
                    null,
                    "an executor cannot see the work folder " + Disk.parent(Path.of(site.blocks()))
                            + ". Put it, and the inputs, on a mount that all executors have at the same path.");
        }
        Worker worker = worker();
        TaskContext context = TaskContext.get();
        Thread running = Thread.currentThread();
        Future<?> watch = WATCH.scheduleWithFixedDelay(
                () -> worker.interrupt(thread -> thread.equals(running) && context.isInterrupted()),
                200,
                200,
                TimeUnit.MILLISECONDS);
        try {
            return new Outcome(worker.run(task, stage, 1), "");
        } catch (MillraceException | OutOfRoom fault) {
            // An attempt that Spark has killed fails too, but says nothing about the data.
            context.killTaskIfInterrupted();
            return new Outcome(null, String.valueOf(fault.getMessage()));
        } finally {
            watch.cancel(false);
        }
    }

    private Worker worker() {
        synchronized (BENCH) {
            Bench bench = BENCH.get();
            if (bench == null || !bench.site().equals(site) || bench.databaseBytes() != databaseBytes) {
                if (bench != null) {
                    bench.worker().close();
                }
                bench = new Bench(site, databaseBytes, new Worker(site, databaseBytes));
                BENCH.set(bench);
            }
            return bench.worker();
        }
    }
}
