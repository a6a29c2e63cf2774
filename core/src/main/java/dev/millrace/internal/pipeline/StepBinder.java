package dev.millrace.internal.pipeline;

import dev.millrace.internal.base.error.AlreadyReported;
import dev.millrace.internal.base.error.SourceText;
import dev.millrace.internal.plan.BindingScope;
import dev.millrace.internal.plan.BoundStep;
import dev.millrace.internal.plan.BoundTable;
import dev.millrace.internal.plan.ColumnRoles;
import dev.millrace.internal.plan.ColumnsNotKnown;
import dev.millrace.internal.plan.DeclaredDataEnd;
import dev.millrace.internal.plan.DroppedRoleColumn;
import dev.millrace.internal.plan.LineageAwareStep;
import dev.millrace.internal.plan.PlannedTable;
import dev.millrace.internal.plan.PlanningContext;
import dev.millrace.internal.plan.RowDependentStep;
import dev.millrace.internal.plan.RowProvenance;
import dev.millrace.internal.plan.Schema;
import dev.millrace.internal.plan.Step;
import dev.millrace.internal.plan.time.TimeColumn;
import dev.millrace.internal.source.RejectingStep;
import dev.millrace.internal.source.RowCounts;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** Binds the steps of a table in turn, each to the columns that the one before it gives. */
final class StepBinder {
    /** Row-wise steps nest in one query, whose depth DuckDB pays for in stack and in time. */
    private static final int MAX_STEPS = 250;

    private final BindingScope scope;
    private final SourceBinder sources;
    private final OrderUse orders;
    private final Map<String, Integer> stepsSoFar = new HashMap<>();
    private final Map<String, List<CheckedStep>> checkedSteps = new HashMap<>();
    private Optional<ColumnSearch> search = Optional.empty();

    StepBinder(BindingScope scope, SourceBinder sources, OrderUse orders) {
        this.scope = scope;
        this.sources = sources;
        this.orders = orders;
    }

    /** While there is no search, a step that needs its rows throws {@link ColumnsNotKnown}. */
    void searchWith(Optional<ColumnSearch> columnSearch) {
        search = columnSearch;
    }

    /** The steps of each table that has been bound, by its name. */
    Map<String, List<CheckedStep>> checkedSteps() {
        return checkedSteps;
    }

    BoundTable bind(TableSpec spec, TableStart source, RejectCollector rejects) {
        countSteps(spec);
        ColumnRoles roles = spec.untilOf()
                .map(other -> spec.roles().withUntil(untilOf(other)))
                .orElse(spec.roles());
        KeyPatterns key = new KeyPatterns(roles);
        TableStart start = new TableStart(
                key.expandIn(
                        source.schema().withRoles(roles.over(source.schema().roles()))),
                source.rows());
        List<BoundTable.Labelled> steps = new ArrayList<>();
        Schema schema = start.schema();
        for (int i = 0; i < spec.steps().size(); i++) {
            SourceText verb = spec.steps().get(i).verb();
            Step written = spec.steps().get(i).step().expanded(scope, schema);
            String label = "step " + (i + 1) + " (" + verb + ")";
            Optional<Consumer<RowCounts>> badRows =
                    written instanceof RejectingStep rejecting ? rejects.rejectsOf(rejecting, label) : Optional.empty();
            BoundStep step = written instanceof RejectingStep rejecting
                    ? rejecting.bind(scope, schema, badRows)
                    : bindStep(written, label, table(spec, start, schema, steps));
            checkedSteps
                    .computeIfAbsent(spec.name().value(), name -> new ArrayList<>())
                    .add(new CheckedStep(verb, label, written, schema, step, badRows.isPresent()));
            schema = key.expandIn(RowProvenance.follow(schema, step))
                    .withDroppedRoles(
                            DroppedRoleColumn.after(verb, written, spec.name().value(), schema, step.schema()));
            int last = steps.size() - 1;
            Optional<BoundStep> fused =
                    last < 0 ? Optional.empty() : steps.get(last).step().fuse(step);
            if (fused.isPresent()) {
                steps.set(last, new BoundTable.Labelled(steps.get(last).label(), fused.get()));
            } else {
                steps.add(new BoundTable.Labelled(label, step));
            }
        }
        key.checkMatched(schema, scope.mistakes());
        return table(spec, start, schema, steps);
    }

    private BoundStep bindStep(Step written, String label, BoundTable input) {
        if (written instanceof RowDependentStep dependent) {
            return dependent.bind(scope, input.schema(), new RowDependentStep.InputRows() {
                @Override
                public <T> T inspect(BiFunction<PlanningContext, PlannedTable, T> find) {
                    return inspectRows(input, label, find);
                }
            });
        }
        return written instanceof LineageAwareStep tracing
                ? tracing.bind(scope, input)
                : written.bind(scope, input.schema());
    }

    /** Nothing runs once there is a mistake, since the steps so far may hold placeholders. */
    private <T> T inspectRows(BoundTable input, String label, BiFunction<PlanningContext, PlannedTable, T> find) {
        if (!scope.mistakes().isEmpty()) {
            throw new AlreadyReported();
        }
        ColumnSearch current = search.orElseThrow(() -> new ColumnsNotKnown(input.name() + ", " + label));
        UsedColumns columns = new UsedColumns(List.of(input), Set.of(input.name()));
        RowLengths lengths = new RowLengths(sources.reads(), List.of(input), columns);
        return sources.whileNarrowedTo(columns, () -> current.inspect(input, label, lengths, orders, find));
    }

    private BoundTable table(TableSpec spec, TableStart start, Schema end, List<BoundTable.Labelled> steps) {
        Function<PlanningContext, PlannedTable> rows =
                planning -> start.rows().apply(planning).map(start.schema(), UnaryOperator.identity());
        Optional<BoundTable> parent = spec.from().map(scope::tableInAnyOrder);
        return new BoundTable(spec.name().value(), end, parent, start.schema(), rows, List.copyOf(steps));
    }

    private DeclaredDataEnd untilOf(SourceText name) {
        BoundTable other = scope.tableInAnyOrder(name);
        return other.schema().roles().until().orElseGet(() -> {
            TimeColumn.of(other.schema(), "the table '" + other.name() + "'", name.place(), scope.times());
            return new DeclaredDataEnd.EndOf(other, name);
        });
    }

    private void countSteps(TableSpec spec) {
        int steps = spec.steps().size()
                + spec.from()
                        .map(from -> stepsSoFar.get(scope.tableInAnyOrder(from).name()))
                        .orElse(0);
        if (steps > MAX_STEPS) {
            throw spec.name()
                    .mistake("'" + spec.name() + "' has more than " + MAX_STEPS
                            + " steps, with those of the tables that it is from. Merge some of them.");
        }
        stepsSoFar.put(spec.name().value(), steps);
    }
}
