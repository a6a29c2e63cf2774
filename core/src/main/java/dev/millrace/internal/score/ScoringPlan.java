package dev.millrace.internal.score;

import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.expr.SortKey;
import dev.millrace.internal.pipeline.BoundPipeline;
import dev.millrace.internal.pipeline.CheckedStep;
import dev.millrace.internal.pipeline.PipelineSpec;
import dev.millrace.internal.plan.BoundTable;
import dev.millrace.internal.plan.PlannedTable;
import dev.millrace.internal.plan.PlanningContext;
import dev.millrace.internal.plan.RowOrder;
import dev.millrace.internal.plan.Schema;
import dev.millrace.internal.source.RowCounts;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.Sql;
import dev.millrace.internal.sql.SqlType;
import dev.millrace.internal.step.insights.InsightsStep;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/**
 * What gives a training table's columns for new rows: its steps from the first {@code features} on, without labels,
 * splits and whatever reads them. Batches and the live path both run this.
 */
public final class ScoringPlan {
    /**
     * Numbers the rows that are asked for. It is a hidden column that every step passes on, by which answers are put in
     * order and matched to their rows, since a step may drop or repeat some. No step may give a column of its own this name.
     */
    public static final Column POSITION = new Column(Sql.RESERVED + "asked_row", SqlType.BIGINT);

    /**
     * The plan, bound to rows with certain columns.
     *
     * @param input the schema of the rows. Its physical columns end with {@link #POSITION}
     */
    public record Bound(Schema input, List<ScoringStep> steps) {
        public Schema output() {
            return steps.get(steps.size() - 1).step().schema();
        }

        /** Runs the steps as a batch. */
        public PlannedTable plan(PlanningContext planning, PlannedTable rows) {
            PlannedTable table = rows;
            for (ScoringStep step : steps) {
                table = step.step().plan(planning.within(step.label()), table);
            }
            return table;
        }
    }

    private final BoundPipeline pipeline;
    private final BoundTable table;
    private final TrainingSteps training;
    private final NeededColumns needed;
    private final Column time;

    private ScoringPlan(BoundPipeline pipeline, BoundTable table, TrainingSteps training, NeededColumns needed) {
        this.pipeline = pipeline;
        this.table = table;
        this.training = training;
        this.needed = needed;
        this.time = training.rows().column(training.rows().roles().time().orElseThrow());
    }

    /**
     * The plan of a table that the user names.
     *
     * @param planning reads models that come from files, to learn which columns they need
     * @throws MillraceException naming each step that cannot be scored
     */
    public static ScoringPlan of(PipelineSpec spec, BoundPipeline pipeline, String name, PlanningContext planning) {
        BoundTable table = pipeline.table(name);
        refuseInsights(pipeline, table);
        SourceFreshness.refuseUnusedMaxAge(spec, pipeline, table);
        return of(
                pipeline,
                table,
                TrainingSteps.of(pipeline, table, spec.table(name).name()),
                planning);
    }

    private static ScoringPlan of(
            BoundPipeline pipeline, BoundTable table, TrainingSteps training, PlanningContext planning) {
        List<LabelRemoval.Kept> kept = LabelRemoval.of(training, pipeline.scope(), planning);
        return new ScoringPlan(
                pipeline, table, training, NeededColumns.of(kept, table.schema().columns()));
    }

    /** Insights may leave only through a run, which records them in the ledger. */
    static void refuseInsights(BoundPipeline pipeline, BoundTable table) {
        for (BoundTable source : TableDependencies.closure(List.of(table))) {
            for (CheckedStep step : pipeline.stepsOf(source)) {
                if (step.written() instanceof InsightsStep) {
                    throw step.verb()
                            .mistake("'" + table.name() + "' is made with the step 'insights', so it is never scored"
                                    + " or served. Publish it with 'run', which records each release.");
                }
            }
        }
    }

    /** The training table. */
    public BoundTable table() {
        return table;
    }

    /** The rows' time, with the type that it had in training. If that is a date, an instant counts as the start of its day. */
    public Column time() {
        return time;
    }

    /** What rows must bring besides their time: the keys of the features, and the columns that steps read. */
    public List<Column> required() {
        return Lists.filter(allowed(), column -> needed.names().contains(Sql.fold(column.name())));
    }

    /** The other columns of the training rows, which are passed on if rows bring them. */
    public List<Column> optional() {
        return Lists.filter(allowed(), column -> !needed.names().contains(Sql.fold(column.name())));
    }

    private List<Column> allowed() {
        Set<String> labels = training.labelsOfRows();
        return Lists.filter(
                training.rows().columns(), column -> !column.equals(time) && !labels.contains(Sql.fold(column.name())));
    }

    /** The tables whose events the features read, each once. */
    public List<BoundTable> sources() {
        Map<String, BoundTable> sources = new LinkedHashMap<>();
        for (LabelRemoval.Kept kept : needed.steps()) {
            if (kept.kind() == ScoringStep.Kind.FEATURES) {
                TableDependencies.of(kept.original().bound()).forEach(source -> sources.put(source.name(), source));
            }
        }
        return List.copyOf(sources.values());
    }

    /**
     * Binds the steps to rows. Only one thread at a time may call this.
     *
     * @param brought the {@link #required} columns, and any {@link #optional} ones. Others, which the table does not
     *     know, are passed on after them
     * @param rejects is told of the rows that a {@code map} sets aside, each time that it is planned
     */
    public Bound bind(List<Column> brought, Consumer<RowCounts> rejects) {
        return bind(brought, RowOrder.BY_VALUE.arrangedBy(List.of(SortKey.ascending(POSITION))), rejects);
    }

    /** The same, for rows whose order is kept in other hidden columns than {@link #POSITION}. */
    Bound bind(List<Column> brought, RowOrder order, Consumer<RowCounts> rejects) {
        Schema rows = training.rows();
        List<Column> columns = new ArrayList<>();
        for (Column column : rows.columns()) {
            Column.find(brought, column.name())
                    .or(() -> Optional.of(time).filter(column::equals))
                    .ifPresent(columns::add);
        }
        columns.addAll(Lists.filter(brought, column -> !rows.has(column.name())));
        Schema input = Schema.of(columns, order).withRoles(rows.roles());
        return new Bound(input, new ScoringBinder(pipeline.scope(), input, rejects).bind(needed.steps()));
    }

    /** Whether training has a column of this name at any step, so that it cannot be passed on as one of the rows' own. */
    boolean makes(String column) {
        return training.rows().has(column)
                || training.after().stream()
                        .anyMatch(step -> step.bound().schema().has(column));
    }

    /** The rows that training adds its first features to. */
    public PlannedTable trainingRows(PlanningContext planning) {
        return pipeline.rowsBefore(planning, table, training.after().get(0));
    }

    /** The columns that name a row: the table's own key, and the keys of its features. */
    public List<Column> keys() {
        List<Column> own = KnownKeys.keyOf(training.rows());
        return Lists.filter(allowed(), column -> own.contains(column) || isKeyOfFeatures(column));
    }

    boolean isKeyOfFeatures(Column column) {
        return needed.steps().stream()
                .filter(kept -> kept.kind() == ScoringStep.Kind.FEATURES)
                .anyMatch(kept -> kept.reads().stream().anyMatch(column::isNamed));
    }

    /** The plan of the same table, for rows that stand before more of its steps. */
    ScoringPlan startingEarlier(TrainingSteps steps, PlanningContext planning) {
        return of(pipeline, table, steps, planning);
    }

    TrainingSteps training() {
        return training;
    }
}
