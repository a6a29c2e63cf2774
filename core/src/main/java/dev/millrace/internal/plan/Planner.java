package dev.millrace.internal.plan;

import static java.util.Objects.requireNonNull;

import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.base.files.DurableFiles;
import dev.millrace.internal.exec.DaemonThreads;
import dev.millrace.internal.sql.TimeSql;
import dev.millrace.result.StepNote;
import java.util.Collections;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/**
 * Plans tables stage by stage. Sizes and time ranges are known only once earlier tasks have run, so each table has a
 * thread that runs a stage, reads its results, and goes on to the next. Those threads do no work on rows.
 */
public final class Planner implements AutoCloseable {
    /** Shared, since starting threads would be much of the time of a small run. */
    private static final ExecutorService THREADS = Executors.newCachedThreadPool(new DaemonThreads("millrace-planner"));

    // Steps reach these through their PlanningContext.
    final StageRunner stages;
    final TimeSql times;

    final Map<String, Long> unlabelled = new ConcurrentHashMap<>();
    final Map<LabelLookahead, PlannedTable> rowsBeforeLabels = Collections.synchronizedMap(new IdentityHashMap<>());
    final Map<BoundStep, Object> kept = Collections.synchronizedMap(new IdentityHashMap<>());
    final Queue<StepNote> notes = new ConcurrentLinkedQueue<>();
    final Queue<Consumer<DurableFiles>> prePublishActions = new ConcurrentLinkedQueue<>();

    private final Function<String, TaskSize> taskSizes;
    private final Set<String> withUnusedOrder;
    private final UnaryOperator<BoundTable> rewrite;
    private final Map<String, Future<PlannedTable>> tables = new ConcurrentHashMap<>();
    private final Queue<Future<?>> started = new ConcurrentLinkedQueue<>();
    private final AtomicReference<Throwable> failure = new AtomicReference<>();
    private volatile String lastStep = "";

    /**
     * @param taskSizes gives the size for a table, by its name
     * @param withUnusedOrder the names of the tables whose order of rows nothing uses
     */
    public Planner(
            StageRunner stages, TimeSql times, Function<String, TaskSize> taskSizes, Set<String> withUnusedOrder) {
        this(stages, times, taskSizes, withUnusedOrder, UnaryOperator.identity());
    }

    private Planner(
            StageRunner stages,
            TimeSql times,
            Function<String, TaskSize> taskSizes,
            Set<String> withUnusedOrder,
            UnaryOperator<BoundTable> rewrite) {
        this.withUnusedOrder = withUnusedOrder;
        this.rewrite = rewrite;
        this.stages = stages;
        this.times = times;
        this.taskSizes = taskSizes;
    }

    /** Another planner, which changes every table before it plans it, however that is reached. */
    public Planner rewriting(UnaryOperator<BoundTable> change) {
        return new Planner(stages, times, taskSizes, withUnusedOrder, change);
    }

    public PlanningContext planning(String table) {
        return planning(table, table);
    }

    /** Plans some work on the rows of a table, under a name of its own. */
    public PlanningContext planning(String name, String table) {
        return new PlanningContext(this, name, name, taskSizes.apply(table), UnaryOperator.identity());
    }

    /** Says that a table's rows will be read just once, by the coordinator, so that its last stage need not store them. */
    public void readOnce(BoundTable table) {
        table.steps().stream()
                .filter(step -> !step.step().isRowWise())
                .forEach(step -> lastStep = table.name() + ", " + step.label());
    }

    boolean isLastStep(String label) {
        return label.equals(lastStep);
    }

    public PlannedTable table(BoundTable table) {
        start(table);
        return await(requireNonNull(tables.get(table.name())));
    }

    /** Starts some planning, and returns a way to wait for its result. */
    public <T> Supplier<T> fork(Supplier<T> work) {
        Future<T> future = submit(work);
        return () -> await(future);
    }

    /** Waits for all the items even if one is unresolved, so that a plan shows as much as it can. */
    public <T, R> List<R> inParallel(List<T> items, Function<T, R> plan) {
        List<Future<R>> futures = Lists.map(items, item -> submit(() -> plan.apply(item)));
        futures.forEach(this::awaitQuietly);
        return Lists.map(futures, this::await);
    }

    /** Whether anything has needed a table. */
    public boolean hasStarted(String table) {
        return tables.containsKey(table);
    }

    /** The rows of a table that its labels dropped. */
    public long unlabelled(String table) {
        return unlabelled.getOrDefault(table, 0L);
    }

    /** By table, and then in the order of its steps. */
    public List<StepNote> notes() {
        return notes.stream().sorted(Comparator.comparing(StepNote::table)).toList();
    }

    /** See {@link PlanningContext#beforePublishing}. */
    public List<Consumer<DurableFiles>> prePublishActions() {
        return List.copyOf(prePublishActions);
    }

    void start(BoundTable table) {
        Future<PlannedTable> unused =
                tables.computeIfAbsent(table.name(), name -> submit(() -> plan(rewrite.apply(table))));
    }

    private PlannedTable plan(BoundTable table) {
        PlanningContext planning = planning(table.name());
        // All of a table's own columns count as used, so that its stored work serves whatever reads it.
        List<Predicate<String>> needs = BoundStep.needsOf(
                Lists.map(table.steps(), BoundTable.Labelled::step),
                BoundStep.allColumns(!withUnusedOrder.contains(table.name())));
        int done = 0;
        try {
            PlannedTable rows = table.source().apply(planning);
            for (BoundTable.Labelled step : table.steps()) {
                rows = step.step().plan(planning.within(step.label()), rows, needs.get(done + 1));
                done++;
            }
            return rows;
        } catch (StageNotRun notRun) {
            table.steps().stream()
                    .skip(done)
                    .filter(step -> !step.step().isRowWise())
                    .forEach(step -> stages.defer(table.name() + ", " + step.label(), notRun));
            throw notRun;
        }
    }

    private <T> Future<T> submit(Supplier<T> work) {
        Future<T> future = THREADS.submit(() -> {
            try {
                return work.get();
            } catch (StageNotRun notRun) {
                throw notRun;
            } catch (RuntimeException | Error fault) {
                if (failure.compareAndSet(null, fault)) {
                    stages.cancel();
                }
                throw fault;
            }
        });
        started.add(future);
        return future;
    }

    private <T> T await(Future<T> future) {
        try {
            return future.get();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancellationException();
        } catch (ExecutionException e) {
            // The first failure is the cause; those after it are only its cancellations.
            Throwable cause = Objects.requireNonNullElse(failure.get(), e.getCause());
            if (cause instanceof Error error) {
                throw error;
            }
            throw (RuntimeException) cause;
        }
    }

    /** An interruption cancels the work but still waits for it, so that none is left to disturb the next run. */
    private void awaitQuietly(Future<?> future) {
        try {
            future.get();
        } catch (InterruptedException e) {
            stages.cancel();
            awaitQuietly(future);
            Thread.currentThread().interrupt();
        } catch (ExecutionException thrownByAwait) {
            // Whoever needs its result gets its failure.
        }
    }

    /** Waits for all the planning that was started. */
    @Override
    public void close() {
        for (Future<?> future = started.poll(); future != null; future = started.poll()) {
            awaitQuietly(future);
        }
    }
}
