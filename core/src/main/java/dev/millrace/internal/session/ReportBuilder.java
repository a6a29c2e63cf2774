package dev.millrace.internal.session;

import dev.millrace.error.MillraceException;
import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.base.files.DurableFiles;
import dev.millrace.internal.exec.Stage;
import dev.millrace.internal.exec.store.LastRun;
import dev.millrace.internal.exec.store.Versions;
import dev.millrace.internal.pipeline.BoundPipeline;
import dev.millrace.internal.plan.BoundTable;
import dev.millrace.internal.plan.Planner;
import dev.millrace.internal.plan.StageNotRun;
import dev.millrace.internal.report.RedactionPolicy;
import dev.millrace.internal.report.TableReport;
import dev.millrace.internal.report.TableReporter;
import dev.millrace.internal.sql.Sql;
import dev.millrace.result.PlannedStage;
import dev.millrace.result.Progress;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Builds a {@link RunReport}. Rows come only from cached work, so no step runs and no database is read. */
final class ReportBuilder {
    private static final int MAX_CHANGES = 8;

    private final CommandContext context;
    private final ExecutingStageRunner running;
    private final RedactionPolicy redaction;

    /** A dry run of the last run's targets, to compare with that run. */
    private final DryRunStageRunner dryRun;

    ReportBuilder(CommandContext context, Progress progress) {
        this.context = context;
        this.running = new ExecutingStageRunner(context, progress);
        this.redaction = new RedactionPolicy(context.spec());
        this.dryRun = new DryRunStageRunner(context);
    }

    RunReport build(ReportFile page) {
        Optional<LastRun> last = context.work().lastRun();
        BoundPipeline pipeline;
        try {
            // Names that a pivot takes from the rows are values, which a confidential report does not show.
            List<String> targets =
                    context.spec().targets(last.map(LastRun::tables).orElse(List.of()));
            pipeline = context.bind(this::inspect, redaction.isConfidential() ? List.of() : targets, dryRun);
        } catch (MillraceException fault) {
            if (fault.kind() == MillraceException.Kind.MISTAKE) {
                throw fault;
            }
            return report(last, Set.of(), Optional.of(redaction.error(fault.getMessage())), List.of(), List.of());
        }
        page.checkApartFrom(pipeline);
        last.ifPresent(run -> replanLastRun(pipeline, run));
        List<TableReport> tables = Lists.map(context.spec().tables(), table -> {
            String name = table.name().value();
            return pipeline.waiting().containsKey(name)
                    ? TableReport.withoutColumns(name, redaction)
                    : describe(pipeline, pipeline.table(name));
        });
        return report(
                last,
                pipeline.waiting().keySet(),
                Optional.empty(),
                PipelineGraphNode.withWaiting(context.spec(), pipeline, List.of()),
                tables);
    }

    /** As for a plan, new files are inspected. A database that has been described before is not asked again. */
    private <R extends Serializable> List<R> inspect(Stage<R> stage) {
        try {
            return dryRun.run(stage);
        } catch (StageNotRun unresolved) {
            return running.run(stage);
        }
    }

    private void replanLastRun(BoundPipeline pipeline, LastRun run) {
        Set<String> named = run.tables().stream().map(Sql::fold).collect(Collectors.toSet());
        List<BoundTable> targets = named.isEmpty()
                ? pipeline.targets(List.of())
                : Lists.filter(pipeline.tables(), table -> named.contains(Sql.fold(table.name())));
        try (Planner planner = context.planner(dryRun)) {
            new OutputPlanner(pipeline, planner).lookUp(targets, dryRun, output -> true);
        } catch (MillraceException fault) {
            // The table that is at fault says so in its own section.
        }
    }

    private TableReport describe(BoundPipeline pipeline, BoundTable table) {
        // A failure in the previous table stops the engine. Reset it, so that this table still gets its figures.
        context.engine().reset();
        try (Planner cached = context.planner(new DryRunStageRunner(context));
                Planner figures = context.planner(running)) {
            return new TableReporter(pipeline, table, cached, figures, redaction).report();
        }
    }

    private RunReport report(
            Optional<LastRun> last,
            Set<String> waiting,
            Optional<String> problem,
            List<PipelineGraphNode> definitions,
            List<TableReport> tables) {
        return new RunReport(
                DurableFiles.name(context.spec().folder()) + "/"
                        + DurableFiles.name(context.spec().file()),
                Versions.millrace(),
                context.times().zone().getId(),
                redaction.isConfidential(),
                last.map(run -> shown(run, definitions)),
                last.map(run -> changes(run, waiting)).orElse(List.of()),
                problem,
                definitions,
                tables);
    }

    private RunReport.Run shown(LastRun run, List<PipelineGraphNode> definitions) {
        String error = run.error().isEmpty() ? "" : redaction.error(run.error());
        List<RunReport.Stage> stages = Lists.map(
                Lists.filter(run.stages(), stage -> stage.tasks() > 0),
                stage -> new RunReport.Stage(
                        PipelineGraphNode.ownerOf(stage.signature().name(), definitions), stage));
        return new RunReport.Run(run.startedAt(), run.micros(), run.outcome(), error, run.engine(), stages);
    }

    /**
     * The stages that differ from the last run's. If that run stopped early, only those that it reached are compared.
     *
     * @param waiting the tables whose columns are not known, and so neither are their stages
     */
    private List<String> changes(LastRun run, Set<String> waiting) {
        Set<LastRun.Signature> then =
                run.stages().stream().map(LastRun.StageRun::signature).collect(Collectors.toSet());
        Set<String> reached = then.stream().map(LastRun.Signature::name).collect(Collectors.toSet());
        boolean done = run.outcome() == LastRun.Outcome.DONE;
        Set<String> differing = dryRun.signatures().stream()
                .filter(now -> !then.contains(now) && (done || reached.contains(now.name())))
                .map(LastRun.Signature::name)
                .collect(Collectors.toSet());
        List<String> changes = dryRun.planned().stream()
                .filter(stage ->
                        differing.contains(stage.name()) || (done && stage.status() == PlannedStage.Status.WOULD_RUN))
                .map(stage -> stage.name()
                        + redaction.detail(" — "
                                + (stage.reason().isEmpty() ? "it is cached, but from another run" : stage.reason())))
                .sorted()
                .limit(MAX_CHANGES)
                .toList();
        return changes.isEmpty()
                        && done
                        && waiting.isEmpty()
                        && !dryRun.signatures().containsAll(then)
                ? List.of("Some of its stages are no longer needed.")
                : changes;
    }
}
