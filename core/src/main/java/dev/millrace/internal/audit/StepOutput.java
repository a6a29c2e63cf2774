package dev.millrace.internal.audit;

import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.plan.BoundTable;
import dev.millrace.internal.plan.Lineage;
import dev.millrace.internal.plan.PlannedTable;
import dev.millrace.internal.plan.PlanningContext;
import dev.millrace.internal.plan.Schema;
import dev.millrace.internal.plan.time.EventVisibility;
import dev.millrace.internal.sql.TimeSql;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** The rows of a table after some of its steps. */
record StepOutput(BoundTable table, int steps) {
    static StepOutput end(BoundTable table) {
        return new StepOutput(table, table.steps().size());
    }

    /** The outputs of a table's start and of each of its steps, in order. */
    static List<StepOutput> within(BoundTable table) {
        return Lists.indexed(table.steps().size() + 1, steps -> new StepOutput(table, steps));
    }

    Schema schema() {
        return steps == 0 ? table.start() : lastStep().step().schema();
    }

    BoundTable.Labelled lastStep() {
        return table.steps().get(steps - 1);
    }

    /** The previous output: in this table, or at the end of the one that it is {@code from}. */
    Optional<StepOutput> previous() {
        return steps > 0
                ? Optional.of(new StepOutput(table, steps - 1))
                : table.from().map(StepOutput::end);
    }

    /** All step outputs from the source to this one. */
    List<StepOutput> route() {
        return Lists.plus(previous().map(StepOutput::route).orElse(List.of()), this);
    }

    /** Whether each row here comes from one row of the previous output, and from no other. */
    boolean isRowWise() {
        return steps == 0 || lastStep().step().isRowWise();
    }

    /** The lineage here, given that of the previous output. */
    Lineage trace(Lineage before, Function<BoundTable, Lineage> tables) {
        return steps == 0 ? before : lastStep().step().trace(before, tables);
    }

    Optional<EventVisibility> visibility(TimeSql times) {
        return EventVisibility.find(schema(), times);
    }

    String name() {
        return steps == 0 ? table.name() : table.name() + ", " + lastStep().label();
    }

    /** The rows as a normal run computes them, with no cut-off. */
    PlannedTable whole(PlanningContext planning) {
        return planning.table(table.after(steps));
    }

    /** Names are unique, and far cheaper to compare than bound steps. */
    boolean is(StepOutput other) {
        return steps == other.steps && table.name().equals(other.table.name());
    }
}
