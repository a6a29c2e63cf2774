package dev.millrace.internal.session;

import dev.millrace.internal.base.error.Diagnostics;
import dev.millrace.internal.base.files.DurableFiles;
import dev.millrace.internal.duckdb.DuckDb;
import dev.millrace.internal.exec.Engine;
import dev.millrace.internal.exec.store.WorkFolder;
import dev.millrace.internal.pipeline.BoundPipeline;
import dev.millrace.internal.pipeline.PipelineBinder;
import dev.millrace.internal.pipeline.PipelineFile;
import dev.millrace.internal.pipeline.PipelineSpec;
import dev.millrace.internal.plan.Planner;
import dev.millrace.internal.plan.StageRunner;
import dev.millrace.internal.plan.TaskSize;
import dev.millrace.internal.sql.TimeSql;
import dev.millrace.internal.step.insights.PipelineLedgers;
import dev.millrace.internal.step.insights.ReleaseLedger;
import dev.millrace.result.Progress;
import java.nio.file.Path;

/** What every command on a pipeline needs: its model, and premises to run it in. */
final class CommandContext implements AutoCloseable {
    private final Diagnostics mistakes;
    private final PipelineSpec model;
    private final SessionResources premises;
    private final SessionResources.Tools tools;
    private final boolean ownsPremises;

    /** That of the pipeline, once it is bound. Any step may meet its longest rows, so all tasks are sized for them. */
    private long rowBytes;

    /** Reads a pipeline file, and opens premises for this one command. */
    static CommandContext open(Path file, RunOptions options) {
        Diagnostics mistakes = new Diagnostics();
        PipelineSpec model = PipelineFile.read(file, options.params(), mistakes);
        Path work = options.work().orElse(model.folder().resolve(".millrace"));
        return new CommandContext(
                model,
                mistakes,
                new SessionResources(options, new DurableFiles(options.storage()), work, model.file()),
                true);
    }

    /** @param mistakes those that reading the model has met */
    CommandContext(PipelineSpec model, Diagnostics mistakes, SessionResources premises, boolean ownsPremises) {
        this.model = model;
        this.mistakes = mistakes;
        this.premises = premises;
        this.ownsPremises = ownsPremises;
        try {
            this.tools = premises.beginCommand(model.times());
        } catch (RuntimeException | Error fault) {
            closeAfter(fault);
            throw fault;
        }
    }

    PipelineSpec model() {
        return model;
    }

    TimeSql times() {
        return model.times();
    }

    WorkFolder work() {
        return premises.work();
    }

    Engine engine() {
        return tools.engine();
    }

    DuckDb database() {
        return tools.database();
    }

    /** The threads that the database may use while no task runs. */
    int cores() {
        int cores = Runtime.getRuntime().availableProcessors();
        return Math.min(cores, premises.options().engineOptions().parallelism().orElse(cores));
    }

    ReleaseLedger ledger(String table) {
        return new PipelineLedgers(model::fileOf, work().fingerprints()::hash).of(table);
    }

    ExecutingStageRunner running(Progress progress, ExecutingStageRunner.Results fate) {
        return new ExecutingStageRunner(work(), engine(), times(), progress, fate);
    }

    Planner planner(StageRunner stages) {
        return new Planner(
                stages,
                times(),
                new TaskSize(premises.options().blockRows(), engine().taskHeapBytes()).forRowsOf(rowBytes));
    }

    /** @param stages gives the inspections of the input files */
    BoundPipeline bind(StageRunner stages) {
        try (Planner planner = planner(stages)) {
            BoundPipeline pipeline = PipelineBinder.bind(model, mistakes, database(), planner, work().fingerprints());
            pipeline.allOutputs().forEach(output -> output.checkApartFrom(work().path()));
            rowBytes = pipeline.rowBytes();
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
        if (ownsPremises) {
            premises.close();
        }
    }
}
