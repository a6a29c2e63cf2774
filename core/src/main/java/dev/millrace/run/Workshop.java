package dev.millrace.run;

import dev.millrace.duck.Database;
import dev.millrace.error.Mistakes;
import dev.millrace.files.Disk;
import dev.millrace.insights.Ledger;
import dev.millrace.insights.Ledgers;
import dev.millrace.pipeline.Binder;
import dev.millrace.pipeline.BoundPipeline;
import dev.millrace.pipeline.Pipeline;
import dev.millrace.pipeline.PipelineFile;
import dev.millrace.plan.Planner;
import dev.millrace.plan.Stages;
import dev.millrace.plan.TaskSize;
import dev.millrace.sql.Times;
import dev.millrace.store.WorkFolder;
import dev.millrace.task.Engine;
import dev.millrace.task.EngineProvider;
import dev.millrace.task.Memory;
import dev.millrace.task.Site;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.ArrayDeque;
import java.util.Deque;

/** What every command on a pipeline needs: its model, its locked work folder, an engine, and a database to bind with. */
final class Workshop implements AutoCloseable {
    private final Mistakes mistakes = new Mistakes();
    private final Deque<Runnable> closers = new ArrayDeque<>();
    private final Pipeline model;
    private final WorkFolder work;
    private final Engine engine;
    private final Database database;
    private final TaskSize taskSize;

    Workshop(Path file, Options options) {
        this.model = PipelineFile.read(file, options.params(), mistakes);
        Disk disk = new Disk(options.storage());
        this.work = WorkFolder.open(disk, options.work().orElse(model.folder().resolve(".millrace")), model.file());
        closers.push(work::close);
        try {
            Site site = new Site(
                    model.zone(), disk, work.blocks().toString(), work.scratch().toString());
            this.engine = EngineProvider.open(options.engine(), site, options.engineOptions());
            closers.push(engine::close);
            // It binds and shows, at times when few tasks run.
            this.database = site.openDatabase(
                    Memory.here(options.engineOptions().memoryBytes()).databaseBytes());
            closers.push(database::close);
        } catch (RuntimeException | Error fault) {
            closeAfter(fault);
            throw fault;
        }
        this.taskSize = new TaskSize(options.blockRows(), engine.taskHeapBytes());
    }

    ZoneId zone() {
        return model.zone();
    }

    WorkFolder work() {
        return work;
    }

    Engine engine() {
        return engine;
    }

    Database database() {
        return database;
    }

    Ledger ledger(String table) {
        return new Ledgers(model.file(), work.fingerprints()::hash).of(table);
    }

    Planner planner(Stages stages) {
        return new Planner(stages, new Times(model.zone()), taskSize);
    }

    /** @param stages gives the inspections of the input files */
    BoundPipeline bind(Stages stages) {
        try (Planner planner = planner(stages)) {
            BoundPipeline pipeline = Binder.bind(model, mistakes, database, planner, work.fingerprints());
            pipeline.allOutputs().forEach(output -> output.checkApartFrom(work.path()));
            return pipeline;
        }
    }

    /** Closes without hiding the fault that is the reason. */
    void closeAfter(Throwable fault) {
        try {
            close();
        } catch (RuntimeException alsoFailed) {
            fault.addSuppressed(alsoFailed);
        }
    }

    @Override
    public void close() {
        Runnable last = closers.poll();
        if (last != null) {
            try {
                last.run();
            } finally {
                close();
            }
        }
    }
}
