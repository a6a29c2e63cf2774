package dev.millrace.internal.session;

import dev.millrace.error.MillraceException;
import dev.millrace.internal.audit.LeakageAudit;
import dev.millrace.internal.audit.LiveAudit;
import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.base.error.SourceText;
import dev.millrace.internal.exec.MemoryBudget;
import dev.millrace.internal.live.LiveOptions;
import dev.millrace.internal.live.LiveTable;
import dev.millrace.internal.memory.CollectedRowReader;
import dev.millrace.internal.memory.ExportedRows;
import dev.millrace.internal.memory.JavaColumnView;
import dev.millrace.internal.pipeline.BoundPipeline;
import dev.millrace.internal.plan.BoundTable;
import dev.millrace.internal.plan.Planner;
import dev.millrace.internal.plan.PlanningContext;
import dev.millrace.internal.plan.StageRunner;
import dev.millrace.internal.score.ScoreRequest;
import dev.millrace.internal.score.ScoringPlan;
import dev.millrace.internal.sink.Publisher;
import dev.millrace.internal.sql.Column;
import dev.millrace.result.AuditFindings;
import dev.millrace.result.LiveAuditFindings;
import dev.millrace.result.PlannedStage;
import dev.millrace.result.Preview;
import dev.millrace.result.Progress;
import dev.millrace.result.RunSummary;
import dev.millrace.result.StepNote;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A pipeline that has been read and checked for one command, with its work folder locked. Every method may throw
 * {@link MillraceException}.
 */
public final class PipelineRunner implements AutoCloseable {
    private final CommandContext context;
    private final ExecutingStageRunner stages;

    /**
     * The latest binding, which at first lacks the tables whose columns depend on their rows. Commands ask {@link #pipeline} for
     * those that they need.
     */
    private BoundPipeline bound;

    /** Reads and checks a pipeline, which inspects those of its input files that have changed. */
    public PipelineRunner(Path file, RunOptions options, Progress progress) {
        this.context = CommandContext.open(file, options);
        this.stages = new ExecutingStageRunner(context, progress);
        this.bound = context.bindOrClose(stages);
    }

    /** For a caller that closes the context itself. */
    PipelineRunner(CommandContext context, ExecutingStageRunner stages) {
        this.context = context;
        this.stages = stages;
        this.bound = context.bind(stages);
    }

    /** Brings the named tables, or all that have a {@code write}, up to date. */
    public RunSummary run(List<String> names) {
        if (names.isEmpty() && context.spec().written().isEmpty()) {
            throw MillraceException.mistake(
                    "no table has a 'write', so there is nothing to do. Add one, or look at a table with 'millrace show'.");
        }
        BoundPipeline pipeline = pipeline(context.spec().targets(names), stages);
        List<BoundTable> tables = pipeline.targets(names);
        pipeline.checkDatabases(tables);
        try (Planner planner = context.planner(stages)) {
            return new OutputPlanner(pipeline, planner).run(tables, stages, context.work());
        }
    }

    /** The stages that {@link #run} would go through, as far as they can be known without running any. */
    public List<PlannedStage> plan(List<String> names) {
        DryRunStageRunner stored = new DryRunStageRunner(context);
        BoundPipeline pipeline = pipeline(context.spec().targets(names), stored);
        pipeline.checkDatabases(pipeline.targets(names));
        OutputPlanner.lookUp(context, pipeline, names, stored, new Publisher(context.work())::isCurrent);
        List<String> order =
                Lists.map(context.spec().tables(), table -> table.name().value());
        return Stream.concat(stages.finished().stream(), stored.planned().stream())
                .sorted(Comparator.comparingInt(stage -> tableIndex(stage, order)))
                .toList();
    }

    /** Lists up to {@code limit} rows of a table. It runs and caches the stages that the table needs, but writes no output. */
    public void show(String name, long limit, boolean asJson, RowListener listener) {
        BoundTable table = pipeline(name).table(name);
        try (Planner planner = context.planner(stages)) {
            new TablePreviewer(context.database(), planner.planning(table.name()), asJson)
                    .list(planner.table(table), limit, listener);
        }
    }

    /** The size, groups and shards of a table, and up to {@code limit} of its rows. Like {@link #show}, it writes no output. */
    public Preview preview(String name, long limit) {
        BoundTable table = pipeline(name).table(name);
        try (Planner planner = context.planner(stages)) {
            return new TablePreviewer(context.database(), planner.planning(table.name()), false)
                    .preview(planner.table(table), limit);
        }
    }

    /** A way to score rows, which lasts while this is open. {@code notes} hears what the steps have to say of them. */
    public ScoreRunner score(ScoreRequest request, Consumer<StepNote> notes) {
        List<String> names = new ArrayList<>(List.of(request.table().value()));
        if (request.rows() instanceof ScoreRequest.InTable rows) {
            names.add(rows.name().value());
        }
        return new ScoreRunner(context, stages, pipeline(names, stages), request, notes);
    }

    BoundPipeline pipeline(String table) {
        return pipeline(List.of(table), stages);
    }

    /** The pipeline, bound again if some tables still wait for columns that depend on rows. {@code steps} is asked for those rows. */
    private BoundPipeline pipeline(List<String> tables, StageRunner steps) {
        if (!bound.waitingAmong(tables).isEmpty()) {
            bound = context.bind(stages, tables, steps);
        }
        return bound;
    }

    public List<Column> columns(String name) {
        return pipeline(name).table(name).schema().columns();
    }

    /** All the rows of a table. */
    public List<JavaColumnView> collect(SourceText name) {
        return deliver(name, true, RowCollector::collect);
    }

    /** The rows of a table, which can still be read once this is closed, for as long as its {@link Session} is open. */
    public CollectedRowReader batches(SourceText name) {
        return deliver(name, false, RowCollector::batches);
    }

    /** The rows of a table as Parquet files in the work folder. */
    public List<Path> files(SourceText name) {
        return deliver(name, false, RowCollector::files);
    }

    /** The rows of a table as one new Parquet file, which is the caller's to remove. */
    public ExportedRows export(SourceText name, Path file) {
        return deliver(name, true, rows -> rows.export(file));
    }

    public TrainingColumns trainingColumns(String name) {
        return TrainingColumns.of(pipeline(name).table(name), context.times());
    }

    /** Rows returned to the caller count as an output, so rejects files are written and releases are recorded. */
    private <T> T deliver(SourceText name, boolean readsOnce, Function<RowCollector, T> convert) {
        BoundPipeline pipeline = pipeline(name.value());
        BoundTable table = pipeline.table(name.value());
        try (Planner planner = context.planner(stages)) {
            if (readsOnce) {
                planner.readOnce(table);
            }
            T rows = convert.apply(
                    new RowCollector(context, planner.planning(table.name()), planner.table(table), name.place()));
            new OutputPlanner(pipeline, planner).publish(List.of(), true, context.work());
            return rows;
        }
    }

    /** The named tables and what they read, or with no names, the whole pipeline. */
    public List<PipelineGraphNode> definitions(List<String> names) {
        BoundPipeline pipeline = pipeline(context.spec().targets(names), new DryRunStageRunner(context));
        return PipelineGraphNode.withWaiting(context.spec(), pipeline, names);
    }

    /** Looks for values of a table that depend on the future. It uses cached work, but adds none, and writes no output. */
    public AuditFindings audit(String name, int cutOffs) {
        StageRunner discarding = stages.discarding();
        BoundTable table = pipeline(List.of(name), discarding).table(name);
        try (Planner planner = context.planner(discarding)) {
            PlanningContext planning = planner.planning("audit of " + table.name(), table.name());
            // On a planner's thread, a failure cancels the other cut-offs.
            return planner.fork(() -> new LeakageAudit(planning, table).run(cutOffs))
                    .get();
        }
    }

    /**
     * Replays a training table's history through the live path, and compares its answers with the batch. Like {@link #audit}, it
     * adds no cached work.
     *
     * @param sample the most training rows to compare
     */
    public LiveAuditFindings auditLive(SourceText name, int sample, LiveOptions options) {
        StageRunner discarding = stages.discarding();
        BoundPipeline pipeline = pipeline(List.of(name.value()), discarding);
        String table = pipeline.table(name.value()).name();
        try (Planner planner = context.planner(discarding)) {
            PlanningContext planning = planner.planning("audit of " + table, table);
            LiveAudit audit = new LiveAudit(
                    pipeline,
                    ScoringPlan.of(context.spec(), pipeline, table, planning),
                    planning,
                    context.database(),
                    rows -> new RowCollector(context, planning, rows, name.place()).collectStored(),
                    start -> live(pipeline, table, planner, start));
            return audit.run(sample, options);
        }
    }

    /** Loads a training table's events, for requests. The result needs neither this runner nor its work folder. */
    public LiveTable live(String name, LiveOptions options) {
        BoundPipeline pipeline = pipeline(name);
        try (Planner planner = context.planner(stages)) {
            return live(pipeline, name, planner, options);
        }
    }

    private LiveTable live(BoundPipeline pipeline, String name, Planner planner, LiveOptions options) {
        MemoryBudget memory =
                MemoryBudget.here(context.options().engineOptions().memoryBytes());
        return LiveTable.open(context.spec(), pipeline, name, planner, memory, options);
    }

    private static int tableIndex(PlannedStage stage, List<String> tables) {
        return IntStream.range(0, tables.size())
                .filter(i -> PipelineGraphNode.isStageOf(stage.name(), tables.get(i)))
                .findFirst()
                .orElse(0);
    }

    @Override
    public void close() {
        context.close();
    }
}
