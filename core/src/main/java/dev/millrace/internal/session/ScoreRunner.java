package dev.millrace.internal.session;

import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.base.error.Diagnostics;
import dev.millrace.internal.base.error.SourceText;
import dev.millrace.internal.base.text.Words;
import dev.millrace.internal.memory.ExportedRows;
import dev.millrace.internal.memory.JavaColumnView;
import dev.millrace.internal.pipeline.BoundPipeline;
import dev.millrace.internal.plan.BoundTable;
import dev.millrace.internal.plan.PlannedTable;
import dev.millrace.internal.plan.Planner;
import dev.millrace.internal.plan.PlanningContext;
import dev.millrace.internal.score.BatchScoring;
import dev.millrace.internal.score.ScoreRequest;
import dev.millrace.internal.sink.FileSink;
import dev.millrace.internal.sink.OutputOwner;
import dev.millrace.internal.sink.Publisher;
import dev.millrace.internal.sink.WriteSpec;
import dev.millrace.result.Preview;
import dev.millrace.result.StepNote;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Consumer;

/** Scores rows, and hands them over. It publishes none of the pipeline's outputs, nor its rejected rows. */
public final class ScoreRunner {
    private final CommandContext context;
    private final ExecutingStageRunner stages;
    private final BoundPipeline pipeline;
    private final ScoreRequest request;
    private final Consumer<StepNote> notes;

    ScoreRunner(
            CommandContext context,
            ExecutingStageRunner stages,
            BoundPipeline pipeline,
            ScoreRequest request,
            Consumer<StepNote> notes) {
        this.context = context;
        this.stages = stages;
        this.pipeline = pipeline;
        this.request = request;
        this.notes = notes;
    }

    /** Lists all the rows. */
    public void show(boolean asJson, RowListener listener) {
        PlannedTable unused = with((scoring, planning) -> {
            PlannedTable rows = scoring.plan();
            new TablePreviewer(context.database(), planning, asJson).list(rows, Long.MAX_VALUE / 8, listener);
            return rows;
        });
    }

    /** All the rows as text, for a person to read. */
    public Preview preview() {
        return with((scoring, planning) ->
                new TablePreviewer(context.database(), planning, false).preview(scoring.plan(), Long.MAX_VALUE / 8));
    }

    public List<JavaColumnView> collect() {
        return with((scoring, planning) -> new RowCollector(
                        context, planning, scoring.plan(), request.table().place())
                .collect());
    }

    /** See {@link PipelineRunner#export}. */
    public ExportedRows export(Path file) {
        return with((scoring, planning) -> new RowCollector(
                        context, planning, scoring.plan(), request.table().place())
                .export(file));
    }

    /**
     * Replaces a file or a folder atomically.
     *
     * @param folder where a relative path starts
     * @return the number of rows
     */
    public long write(SourceText path, Path folder) {
        return with((scoring, planning) -> {
            BoundTable table = pipeline.table(request.table().value());
            OutputOwner owner = new OutputOwner(context.spec().file(), table.name());
            FileSink output = FileSink.bind(WriteSpec.of(path), owner, table.schema(), folder, new Diagnostics());
            output.checkApartFrom(context.work().path());
            pipeline.checkApart(output, scoring.files().stream().toList());
            FileSink.Rendered rendered = output.render(planning, scoring.plan(), true);
            new Publisher(context.work()).publish(List.of(rendered));
            return rendered.rows();
        });
    }

    private <T> T with(BiFunction<BatchScoring, PlanningContext, T> command) {
        String table = pipeline.table(request.table().value()).name();
        if (request.rows() instanceof ScoreRequest.InTable rows) {
            pipeline.orderUse().ask(pipeline.table(rows.name().value()));
        }
        try (Planner planner = context.planner(stages)) {
            PlanningContext planning = planner.planning("scores of " + table, table);
            T result = command.apply(new BatchScoring(context.spec(), pipeline, planning, request), planning);
            noteRejected(planner);
            planner.notes().forEach(notes);
            return result;
        }
    }

    private void noteRejected(Planner planner) {
        for (BoundPipeline.Source source : Lists.filter(pipeline.sources(), one -> planner.hasStarted(one.name()))) {
            long rows = source.rowCounts().rejected();
            if (rows > 0) {
                String sentence = Words.count(rows, "row") + " rejected, which 'run' would list in the rejects file";
                notes.accept(new StepNote(source.name(), "rejected", sentence, Map.of("rows", rows)));
            }
        }
    }
}
