package dev.millrace.run;

import dev.millrace.duck.Database;
import dev.millrace.error.MillraceException;
import dev.millrace.error.Mistakes;
import dev.millrace.files.Disk;
import dev.millrace.pipeline.Binder;
import dev.millrace.pipeline.BoundPipeline;
import dev.millrace.pipeline.Pipeline;
import dev.millrace.pipeline.PipelineFile;
import dev.millrace.plan.Blocks;
import dev.millrace.plan.BoundTable;
import dev.millrace.plan.Planner;
import dev.millrace.plan.Planning;
import dev.millrace.plan.Stages;
import dev.millrace.plan.Table;
import dev.millrace.plan.Unresolved;
import dev.millrace.sql.Times;
import dev.millrace.store.WorkFolder;
import dev.millrace.task.LocalEngine;
import dev.millrace.task.Site;
import dev.millrace.write.Output;
import dev.millrace.write.Publisher;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A pipeline that has been read and checked, with its work folder locked. Every method may throw {@link MillraceException}. */
public final class Runner implements AutoCloseable {
    private final Deque<AutoCloseable> resources = new ArrayDeque<>();
    private final Options options;
    private final Times times;
    private final WorkFolder work;
    private final Database database;
    private final RunningStages stages;
    private final BoundPipeline pipeline;

    /** Reads and checks a pipeline, which inspects those of its input files that have changed. */
    public Runner(Path file, Options options, Progress progress) {
        this.options = options;
        Mistakes mistakes = new Mistakes();
        Pipeline model = PipelineFile.read(file, options.params(), mistakes);
        this.times = new Times(model.zone());
        try {
            this.work =
                    own(WorkFolder.open(options.work().orElse(model.folder().resolve(".millrace")), Disk.name(file)));
            long databaseBytes = Math.max(256 << 20, Runtime.getRuntime().maxMemory() / options.parallelism());
            Site site = new Site(
                    model.zone(), work.blocks().toString(), work.scratch().toString(), databaseBytes);
            this.database = own(site.openDatabase());
            this.stages =
                    new RunningStages(work, own(new LocalEngine(site, options.parallelism())), model.zone(), progress);
            try (Planner planner = planner(stages)) {
                this.pipeline = Binder.bind(model, mistakes, database, planner, work.fingerprints());
            }
            pipeline.outputs().values().forEach(output -> output.checkApartFrom(work.path()));
        } catch (RuntimeException | Error fault) {
            close();
            throw fault;
        }
    }

    /** Brings the named tables, or all that have a {@code write}, up to date. */
    public RunSummary run(List<String> names) {
        List<BoundTable> targets = pipeline.targets(names);
        if (targets.isEmpty()) {
            throw MillraceException.mistake(
                    "no table has a 'write', so there is nothing to do. Add one, or look at a table with 'millrace show'.");
        }
        try (Planner planner = planner(stages)) {
            List<Finished> finished = planner.inParallel(targets, table -> finish(planner, table));
            Set<Output> replaced = new Publisher(work)
                    .publish(finished.stream()
                            .flatMap(table -> table.rendered().stream())
                            .toList());
            List<RunSummary.TableSummary> tables = finished.stream()
                    .map(table -> new RunSummary.TableSummary(
                            table.name(),
                            table.rows(),
                            planner.unlabelled(table.name()),
                            table.rendered()
                                    .map(rendered -> rendered.output().target().toString()),
                            table.rendered()
                                    .filter(rendered -> replaced.contains(rendered.output()))
                                    .isPresent()))
                    .toList();
            return new RunSummary(stages.tasksRun(), stages.tasksReused(), tables);
        }
    }

    /** The stages that {@link #run} would go through, as far as they can be known without running any. */
    public List<PlannedStage> plan(List<String> names) {
        StoredStages stored = new StoredStages(work, times.zone());
        try (Planner planner = planner(stored)) {
            List<BoundTable> targets = pipeline.targets(names);
            planner.inParallel(targets.isEmpty() ? pipeline.tables() : targets, table -> {
                try {
                    return Optional.of(finish(planner, table));
                } catch (Unresolved unresolved) {
                    stored.defer(
                            table.name() + (pipeline.outputs().containsKey(table.name()) ? ": write" : ": store"),
                            unresolved);
                    return Optional.empty();
                }
            });
        }
        List<String> order = pipeline.tables().stream().map(BoundTable::name).toList();
        return Stream.concat(stages.finished().stream(), stored.planned().stream())
                .sorted(Comparator.comparingInt(stage -> tableIndex(stage, order)))
                .toList();
    }

    /** Lists up to {@code limit} rows of a table. It runs and caches the stages that the table needs, but writes no output. */
    public void show(String name, long limit, boolean asJson, Listing listing) {
        try (Planner planner = planner(stages)) {
            BoundTable table = pipeline.table(name);
            new Showing(database, planner.planning(table.name()), asJson).list(planner.table(table), limit, listing);
        }
    }

    private record Finished(String name, long rows, Optional<Output.Rendered> rendered) {}

    private Finished finish(Planner planner, BoundTable bound) {
        Table table = planner.table(bound);
        Planning planning = planner.planning(bound.name());
        Optional<Output.Rendered> rendered =
                Optional.ofNullable(pipeline.outputs().get(bound.name())).map(output -> output.render(planning, table));
        long rows = rendered.map(Output.Rendered::rows)
                .orElseGet(() -> Blocks.store(planning, "store", table).rows());
        return new Finished(bound.name(), rows, rendered);
    }

    private static int tableIndex(PlannedStage stage, List<String> tables) {
        return IntStream.range(0, tables.size())
                .filter(i -> stage.name().startsWith(tables.get(i) + ":")
                        || stage.name().startsWith(tables.get(i) + ","))
                .findFirst()
                .orElse(0);
    }

    private Planner planner(Stages from) {
        return new Planner(from, times, options.blockRows());
    }

    private <T extends AutoCloseable> T own(T resource) {
        resources.push(resource);
        return resource;
    }

    @Override
    public void close() {
        AutoCloseable last = resources.poll();
        if (last != null) {
            try {
                last.close();
            } catch (Exception e) {
                throw e instanceof RuntimeException unchecked ? unchecked : new IllegalStateException(e);
            } finally {
                close();
            }
        }
    }
}
