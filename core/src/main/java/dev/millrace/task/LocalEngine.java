package dev.millrace.task;

import dev.millrace.duck.Database;
import java.io.Serializable;
import java.util.Comparator;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Runs tasks on a pool of threads, each with a database of its own. */
public final class LocalEngine implements Engine {
    private final Site site;
    private final int parallelism;
    private final ExecutorService pool;
    private final Queue<Database> idle = new ConcurrentLinkedQueue<>();
    private final Queue<Database> all = new ConcurrentLinkedQueue<>();
    private final AtomicInteger unfinished = new AtomicInteger();
    private final AtomicReference<Throwable> failure = new AtomicReference<>();

    public LocalEngine(Site site, int parallelism) {
        this.site = site;
        this.parallelism = parallelism;
        this.pool = Executors.newFixedThreadPool(parallelism, work -> {
            Thread thread = new Thread(work, "millrace-task");
            thread.setDaemon(true);
            return thread;
        });
    }

    @Override
    public <R extends Serializable> void run(Stage<R> stage, BiConsumer<Integer, R> arrived) {
        List<Task<R>> tasks = stage.tasks();
        unfinished.addAndGet(tasks.size());
        CompletableFuture.allOf(IntStream.range(0, tasks.size())
                        .boxed()
                        .sorted(Comparator.comparingLong(
                                index -> -tasks.get(index).weight()))
                        .map(index -> CompletableFuture.runAsync(
                                () -> attempt(stage.name(), tasks.get(index), result -> arrived.accept(index, result)),
                                pool))
                        .toArray(CompletableFuture<?>[]::new))
                .join();
        Throwable first = failure.get();
        if (first instanceof Error error) {
            throw error;
        }
        if (first instanceof RuntimeException exception) {
            throw exception;
        }
    }

    private <R extends Serializable> void attempt(String stage, Task<R> task, Consumer<R> arrived) {
        try {
            if (failure.get() == null) {
                Database database = borrowDatabase();
                database.useThreads(task.usesSpareCores() ? Math.max(1, parallelism / unfinished.get()) : 1);
                R result = Workbench.run(task, stage, site, database);
                idle.add(database);
                arrived.accept(result);
            }
        } catch (RuntimeException | Error fault) {
            stop(fault);
        } finally {
            unfinished.decrementAndGet();
        }
    }

    private Database borrowDatabase() {
        Database database = idle.poll();
        if (database == null) {
            database = site.openDatabase();
            all.add(database);
        }
        return database;
    }

    @Override
    public void cancel() {
        stop(new CancellationException());
    }

    private void stop(Throwable cause) {
        if (failure.compareAndSet(null, cause)) {
            all.forEach(Database::interrupt);
        }
    }

    @Override
    public void close() {
        pool.shutdown();
        all.forEach(Database::close);
    }
}
