package dev.millrace.run;

import dev.millrace.duck.Database;
import dev.millrace.error.MillraceException;
import dev.millrace.error.Mistakes;
import dev.millrace.files.Disk;
import dev.millrace.pipeline.Binder;
import dev.millrace.pipeline.BoundPipeline;
import dev.millrace.pipeline.Pipeline;
import dev.millrace.pipeline.PipelineFile;
import dev.millrace.plan.BoundTable;
import dev.millrace.plan.Planner;
import dev.millrace.plan.Stages;
import dev.millrace.plan.TaskSize;
import dev.millrace.sql.Times;
import dev.millrace.store.Freed;
import dev.millrace.store.WorkFolder;
import dev.millrace.task.Engine;
import dev.millrace.task.EngineProvider;
import dev.millrace.task.Memory;
import dev.millrace.task.Site;
import dev.millrace.write.Publisher;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A pipeline that has been read and checked, with its work folder locked. Every method may throw {@link MillraceException}. */
public final class Runner implements AutoCloseable {
    private final Deque<AutoCloseable> resources = new ArrayDeque<>();
    private final Times times;
    private final WorkFolder work;
    private final Database database;
    private final TaskSize taskSize;
    private final RunningStages stages;
    private final BoundPipeline pipeline;

    /** Reads and checks a pipeline, which inspects those of its input files that have changed. */
    public Runner(Path file, Options options, Progress progress) {
        Mistakes mistakes = new Mistakes();
        Pipeline model = PipelineFile.read(file, options.params(), mistakes);
        this.times = new Times(model.zone());
        try {
            Disk disk = new Disk(options.storage());
            this.work = own(WorkFolder.open(
                    disk,
                    options.work().orElse(model.folder().resolve(".millrace")),
                    model.folder().resolve(Disk.name(file))));
            Site site = new Site(
                    model.zone(), disk, work.blocks().toString(), work.scratch().toString());
            Engine engine = own(EngineProvider.open(options.engine(), site, options.engineOptions()));
            // It binds and shows, at times when few tasks run.
            this.database = own(site.openDatabase(
                    Memory.here(options.engineOptions().memoryBytes()).databaseBytes()));
            this.taskSize = new TaskSize(options.blockRows(), engine.taskHeapBytes());
            this.stages = new RunningStages(work, engine, model.zone(), progress);
            try (Planner planner = planner(stages)) {
                this.pipeline = Binder.bind(model, mistakes, database, planner, work.fingerprints());
            }
            pipeline.allOutputs().forEach(output -> output.checkApartFrom(work.path()));
        } catch (RuntimeException | Error fault) {
            try {
                close();
            } catch (RuntimeException alsoFailed) {
                fault.addSuppressed(alsoFailed);
            }
            throw fault;
        }
    }

    /** Brings the named tables, or all that have a {@code write}, up to date. */
    public RunSummary run(List<String> names) {
        List<BoundTable> tables = pipeline.targets(names);
        if (tables.isEmpty()) {
            throw MillraceException.mistake(
                    "no table has a 'write', so there is nothing to do. Add one, or look at a table with 'millrace show'.");
        }
        try (Planner planner = planner(stages)) {
            return new Targets(pipeline, planner).run(tables, new Publisher(work), stages);
        }
    }

    /** The stages that {@link #run} would go through, as far as they can be known without running any. */
    public List<PlannedStage> plan(List<String> names) {
        List<String> order = pipeline.tables().stream().map(BoundTable::name).toList();
        return Stream.concat(stages.finished().stream(), lookUp(names).planned().stream())
                .sorted(Comparator.comparingInt(stage -> tableIndex(stage, order)))
                .toList();
    }

    /** Frees the cached work that a run would not use. While that is not known yet, the last run's work stays too. */
    public Freed clean() {
        StoredStages stored = lookUp(List.of());
        Set<String> wanted = new HashSet<>(stages.keys());
        wanted.addAll(stored.keys());
        if (stored.isComplete()) {
            work.history().forgetAllBut(wanted);
        } else {
            wanted.addAll(work.history().keys());
        }
        return work.keepOnly(wanted);
    }

    /** Lists up to {@code limit} rows of a table. It runs and caches the stages that the table needs, but writes no output. */
    public void show(String name, long limit, boolean asJson, Listing listing) {
        try (Planner planner = planner(stages)) {
            BoundTable table = pipeline.table(name);
            new Showing(database, planner.planning(table.name()), asJson).list(planner.table(table), limit, listing);
        }
    }

    private StoredStages lookUp(List<String> names) {
        StoredStages stored = new StoredStages(work, times.zone());
        try (Planner planner = planner(stored)) {
            List<BoundTable> tables = pipeline.targets(names);
            new Targets(pipeline, planner).lookUp(tables.isEmpty() ? pipeline.tables() : tables, stored);
        }
        return stored;
    }

    private static int tableIndex(PlannedStage stage, List<String> tables) {
        return IntStream.range(0, tables.size())
                .filter(i -> stage.name().startsWith(tables.get(i) + ":")
                        || stage.name().startsWith(tables.get(i) + ","))
                .findFirst()
                .orElse(0);
    }

    private Planner planner(Stages from) {
        return new Planner(from, times, taskSize);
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
