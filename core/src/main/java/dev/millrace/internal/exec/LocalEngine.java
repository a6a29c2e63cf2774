package dev.millrace.internal.exec;

import dev.millrace.error.MillraceException;
import java.io.Serializable;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiConsumer;

/**
 * Runs tasks on a pool of threads, as many at once as the cores and the memory allow.
 *
 * <p>A task that runs out of memory is run again with twice as many slots, as is the rest of its stage, until it runs alone.
 */
final class LocalEngine implements Engine {
    private final MemoryBudget memory;
    private final TaskSlots slots;
    private final WorkerConfig config;
    private final Worker shared;
    private final Set<Worker> workers = ConcurrentHashMap.newKeySet();
    private final ExecutorService pool;

    /** Syncs files and commits results, so that no core waits for the disk. */
    private final ExecutorService committers;

    /** The slots that each task takes, in the stages where one has run out of memory. */
    private final Map<String, Integer> slotsOfStage = new ConcurrentHashMap<>();

    private final AtomicInteger unfinished = new AtomicInteger();
    private final AtomicReference<Throwable> failure = new AtomicReference<>();

    LocalEngine(WorkerConfig config, EngineOptions options) {
        if (options.master().isPresent() || options.taskTimeout().isPresent()) {
            throw MillraceException.mistake(
                    "--master and --task-timeout are for Spark. Add --engine spark, or remove them.");
        }
        this.memory = MemoryBudget.here(options.memoryBytes());
        int wanted = options.parallelism().orElse(Runtime.getRuntime().availableProcessors());
        int count = (int) Math.max(1, Math.min(wanted, memory.databaseBytes() / MemoryBudget.MIN_DATABASE_BYTES));
        this.slots = new TaskSlots(count, memory.heapBytes());
        this.config = config;
        this.pool = Executors.newFixedThreadPool(count, new DaemonThreads("millrace-task"));
        this.committers = Executors.newFixedThreadPool(count, new DaemonThreads("millrace-commit"));
        SpareCores spareCores = new SpareCores(helper -> pool.execute(() -> slots.ifFree(helper)), count - 1);
        this.shared = new Worker(config, memory.databaseBytes() / count, spareCores, /* isLowMemory= */ false);
        workers.add(shared);
    }

    @Override
    public long taskHeapBytes() {
        return memory.heapBytes();
    }

    @Override
    public <R extends Serializable> void run(Stage<R> stage, BiConsumer<Integer, TimedResult<R>> onResult) {
        unfinished.addAndGet(stage.tasks().size());
        Semaphore ended = new Semaphore(0);
        for (int index : stage.heaviestFirst()) {
            Task<R> task = stage.tasks().get(index);
            pool.execute(() -> orStop(ended, () -> {
                Worker.Unsynced<R> done = attempt(stage.name(), task);
                committers.execute(() -> orStop(ended, () -> {
                    onResult.accept(index, done.synced());
                    ended.release();
                }));
            }));
        }
        ended.acquireUninterruptibly(stage.tasks().size());
        throwAnyFailure();
    }

    /** If the work fails, its task has ended, and so does the run. */
    private void orStop(Semaphore ended, Runnable work) {
        try {
            work.run();
        } catch (Throwable fault) {
            try {
                stop(fault);
            } finally {
                ended.release();
            }
        }
    }

    private <R extends Serializable> Worker.Unsynced<R> attempt(String stage, Task<R> task) {
        try {
            // A width of 0 is the usual way, in the shared worker.
            for (int width = slotsOfStage.getOrDefault(stage, 0); ; ) {
                try {
                    return width == 0 ? inOneSlot(stage, task) : inSlots(width, stage, task);
                } catch (TaskOutOfMemory tooLarge) {
                    if (width == slots.count()) {
                        throw tooLarge.asFailure();
                    }
                    width = slotsOfStage.merge(stage, Math.min(slots.count(), Math.max(2, 2 * width)), Math::max);
                }
            }
        } finally {
            unfinished.decrementAndGet();
        }
    }

    private <R extends Serializable> Worker.Unsynced<R> inOneSlot(String stage, Task<R> task) {
        int threads = task.usesSpareCores() ? Math.max(1, slots.count() / unfinished.get()) : 1;
        return slots.hold(1, task.heapBytes(), () -> {
            throwAnyFailure();
            return shared.attempt(task, stage, threads);
        });
    }

    /** Gives a task the memory of some slots, in a database that gives up some speed to need less. */
    private <R extends Serializable> Worker.Unsynced<R> inSlots(int width, String stage, Task<R> task) {
        return slots.hold(width, task.heapBytes(), () -> {
            throwAnyFailure();
            // Idle databases may still hold memory.
            shared.close();
            long lent = width == slots.count() && task.lendsUnusedHeap()
                    ? Math.max(0, memory.unusedHeapBytes() - task.heapBytes())
                    : 0;
            long bytes = memory.databaseBytes() / slots.count() * width + lent;
            Worker worker = new Worker(config, bytes, SpareCores.NONE, /* isLowMemory= */ true);
            workers.add(worker);
            try (worker) {
                return worker.attempt(task, stage, 1);
            } finally {
                workers.remove(worker);
            }
        });
    }

    private void throwAnyFailure() {
        Throwable first = failure.get();
        if (first != null) {
            throw SpareCores.unchecked(first);
        }
    }

    @Override
    public void cancel() {
        stop(new CancellationException());
    }

    @Override
    public void reset() {
        failure.set(null);
        slotsOfStage.clear();
    }

    private void stop(Throwable cause) {
        if (failure.compareAndSet(null, cause)) {
            workers.forEach(worker -> worker.interrupt(thread -> true));
        }
    }

    @Override
    public void close() {
        pool.shutdown();
        committers.shutdown();
        shared.close();
    }
}
