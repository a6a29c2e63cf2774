package dev.millrace.internal.session;

import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.base.error.Diagnostics;
import dev.millrace.internal.base.files.DurableFiles;
import dev.millrace.internal.base.text.Words;
import dev.millrace.internal.duckdb.DuckDb;
import dev.millrace.internal.exec.Engine;
import dev.millrace.internal.exec.store.LastRun;
import dev.millrace.internal.exec.store.WorkFolder;
import dev.millrace.internal.pipeline.BoundPipeline;
import dev.millrace.internal.pipeline.ColumnSearch;
import dev.millrace.internal.pipeline.OrderUse;
import dev.millrace.internal.pipeline.PipelineBinder;
import dev.millrace.internal.pipeline.PipelineFile;
import dev.millrace.internal.pipeline.PipelineSpec;
import dev.millrace.internal.pipeline.RowLengths;
import dev.millrace.internal.plan.Planner;
import dev.millrace.internal.plan.StageRunner;
import dev.millrace.internal.plan.TaskSize;
import dev.millrace.internal.sql.TimeSql;
import dev.millrace.internal.step.insights.PipelineLedgers;
import dev.millrace.internal.step.insights.ReleaseLedger;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;

/** What every command on a pipeline needs: the parsed pipeline, and a work folder and an engine to run it with. */
final class CommandContext implements AutoCloseable {
    private final Diagnostics mistakes;
    private final PipelineSpec spec;
    private final SessionResources resources;
    private final SessionResources.Backend backend;
    private TaskSize taskSize;

    /** Known after binding. Long rows shrink the tasks of the tables that hold them. */
    private Optional<RowLengths> rowLengths = Optional.empty();

    private OrderUse orders = new OrderUse();

    /** Reads a pipeline file, and opens a work folder and an engine for this one command. */
    static CommandContext open(Path file, RunOptions options) {
        Diagnostics mistakes = new Diagnostics();
        PipelineSpec spec = PipelineFile.read(file, options.params(), mistakes);
        SessionResources resources = resources(spec, options);
        return resources.closeOnFailure(() -> new CommandContext(spec, mistakes, resources));
    }

    /** The same, with the last run's parameters and task sizes wherever {@code options} do not set them. */
    static CommandContext openLikeLastRun(Path file, RunOptions options, Consumer<String> notes) {
        // The first reading only makes sure that no work folder is made for a file that is not a pipeline.
        SessionResources resources = resources(PipelineFile.read(file, options.params(), new Diagnostics()), options);
        return resources.closeOnFailure(() -> {
            Optional<LastRun.Options> last =
                    resources.work().lastRun().flatMap(run -> Optional.ofNullable(run.options()));
            last.ifPresent(run -> describe(run, options, notes));
            Map<String, String> inherited = last.map(LastRun.Options::params).orElse(Map.of());
            Diagnostics mistakes = new Diagnostics();
            PipelineSpec spec = PipelineFile.read(file, inherited, options.params(), mistakes);
            CommandContext context = new CommandContext(spec, mistakes, resources);
            last.ifPresent(run ->
                    context.taskSize = new TaskSize(options.blockRows().orElse(run.blockRows()), run.taskHeapBytes()));
            return context;
        });
    }

    private static void describe(LastRun.Options last, RunOptions options, Consumer<String> notes) {
        Set<String> given = options.params().keySet();
        if (options.blockRows().isEmpty() && last.blockRows() != options.defaultBlockRows()) {
            notes.accept("Using the last run's --block-rows " + last.blockRows());
        }
        last.params().forEach((name, value) -> {
            if (!given.contains(name)) {
                notes.accept(Words.printable("Using the last run's --set " + name + "=" + value));
            }
        });
        last.secretParams().stream()
                .filter(name -> !given.contains(name))
                .forEach(name -> notes.accept(Words.printable(
                        "The last run's --set " + name + " was not stored, as it may be secret. Give it again.")));
    }

    static SessionResources resources(PipelineSpec spec, RunOptions options) {
        return new SessionResources(
                options, new DurableFiles(options.storage()), workFolder(spec, options), spec.file());
    }

    static Path workFolder(PipelineSpec spec, RunOptions options) {
        return options.work().orElse(spec.folder().resolve(".millrace"));
    }

    /** @param mistakes those found while parsing the pipeline */
    CommandContext(PipelineSpec spec, Diagnostics mistakes, SessionResources resources) {
        this.spec = spec;
        this.mistakes = mistakes;
        this.resources = resources;
        this.backend = resources.beginCommand(spec.times());
        this.taskSize = new TaskSize(resources.blockRows(), engine().taskHeapBytes());
    }

    RunOptions options() {
        return resources.options();
    }

    PipelineSpec spec() {
        return spec;
    }

    TimeSql times() {
        return spec.times();
    }

    WorkFolder work() {
        return resources.work();
    }

    Engine engine() {
        return backend.engine();
    }

    DuckDb database() {
        return backend.database();
    }

    /** The threads that the database may use while no task runs. */
    int cores() {
        int cores = Runtime.getRuntime().availableProcessors();
        return Math.min(cores, options().engineOptions().parallelism().orElse(cores));
    }

    ReleaseLedger ledger(String table) {
        return new PipelineLedgers(spec::fileOf, work().fileHashes()::hash).of(table);
    }

    Planner planner(StageRunner stages) {
        return planner(stages, rowLengths, orders.unused());
    }

    private Planner planner(StageRunner stages, Optional<RowLengths> lengths, Set<String> withUnusedOrder) {
        TaskSize usual = taskSize;
        Optional<RowLengths> limiting =
                lengths.filter(all -> !usual.forRowsOf(all.longest()).equals(usual));
        return new Planner(
                stages,
                times(),
                table -> limiting.map(all -> usual.forRowsOf(all.of(table))).orElse(usual),
                withUnusedOrder);
    }

    /**
     * What a report needs in order to find this run's work. If the pipeline has a mistake, no parameter's value is
     * kept, since a misspelt key could hide that it is a password.
     */
    LastRun.Options optionsToRecord() {
        Map<String, String> params = new TreeMap<>(options().params());
        List<String> secret = Lists.filter(
                params.keySet(), name -> !mistakes.isEmpty() || spec.params().mayBeSecret(name));
        secret.forEach(params::remove);
        return new LastRun.Options(params, secret, taskSize.blockRows(), taskSize.heapBytes());
    }

    /**
     * Binds all but the tables whose columns depend on their rows.
     *
     * @param stages runs the tasks that inspect the input files
     */
    BoundPipeline bind(StageRunner stages) {
        return bind(stages, List.of(), stages);
    }

    /** The same, but if some tables need such columns, {@code steps} is asked for the rows. */
    BoundPipeline bind(StageRunner stages, List<String> tables, StageRunner steps) {
        ColumnSearch search =
                new ColumnSearch(tables, (lengths, unused) -> planner(steps, Optional.of(lengths), unused));
        try (Planner planner = planner(stages, Optional.empty(), Set.of())) {
            BoundPipeline pipeline =
                    new PipelineBinder(spec, mistakes, database(), planner, work().fileHashes()).bind(search);
            pipeline.allOutputs().forEach(output -> output.checkApartFrom(work().path()));
            rowLengths = Optional.of(pipeline.rowLengths());
            orders = pipeline.orderUse();
            return pipeline;
        }
    }

    /** As {@link #bind(StageRunner)}, but a failure closes this. */
    BoundPipeline bindOrClose(StageRunner stages) {
        return resources.closeOnFailure(() -> bind(stages));
    }

    @Override
    public void close() {
        resources.close();
    }
}
