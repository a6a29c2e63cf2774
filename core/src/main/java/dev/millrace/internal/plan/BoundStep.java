package dev.millrace.internal.plan;

import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.sql.Column;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;

/** A step that has been checked against the columns of its input. */
public interface BoundStep {
    /** The schema of the step's output. */
    Schema schema();

    /** Runs whatever stages the step needs. It depends on nothing but its input and their committed results. */
    PlannedTable plan(PlanningContext planning, PlannedTable input);

    /** The same, where the columns that are not used later may have any values. */
    default PlannedTable plan(PlanningContext planning, PlannedTable input, Predicate<String> isUsedLater) {
        return plan(planning, input);
    }

    /**
     * Which columns of its input must have their values, by name, if only some of its output's are used later. Unlike
     * lineage, this includes those that only break ties. Of the hidden columns, it speaks for {@link RowOrder#ties}.
     */
    default Predicate<String> needs(Predicate<String> isUsedLater) {
        return allColumns(readsOrder() || schema().order().isUsed(isUsedLater));
    }

    /** Whether the values that the step gives may depend on the order of its input. If not, it at most passes that on. */
    default boolean readsOrder() {
        return true;
    }

    /** The other table whose order is part of the output's, if any. */
    default Optional<BoundTable> takesOrderOf() {
        return Optional.empty();
    }

    /** Says that all the columns are used, with or without the order of the rows. */
    static Predicate<String> allColumns(boolean andOrder) {
        return name -> andOrder || !RowOrder.isTie(name);
    }

    /** The columns that the step itself reads, which rows must bring to be scored. It does not read those that it passes on. */
    default List<Column> columnsRead(PlanningContext planning, Schema input) {
        Predicate<String> isRead = needs(name -> false);
        return Lists.filter(input.columns(), column -> isRead.test(column.name()));
    }

    /** The columns that are used after each of some steps, preceded by those that the first needs. */
    static List<Predicate<String>> needsOf(List<BoundStep> steps, Predicate<String> isUsedLast) {
        Deque<Predicate<String>> needs = new ArrayDeque<>(List.of(isUsedLast));
        for (int i = steps.size() - 1; i >= 0; i--) {
            needs.push(steps.get(i).needs(needs.element()));
        }
        return List.copyOf(needs);
    }

    /** One step that does the work of this one and the next more cheaply, if there is one. */
    default Optional<BoundStep> fuse(BoundStep next) {
        return Optional.empty();
    }

    /** Whether the step has no stage of its own, because it runs inside the tasks that read its rows. */
    default boolean isRowWise() {
        return false;
    }

    /** Whether the column of a name is sure to have the same value in a row after the step as before it. */
    default boolean keeps(String column) {
        return false;
    }

    /** The names of the tables and features that the step reads besides its input. */
    default List<String> reads() {
        return List.of();
    }

    /** The columns of another table whose values the step may put in its rows. */
    default List<Column> columnsTaken(BoundTable other) {
        return other.schema().columns();
    }

    /**
     * The lineage of the step's output. By default an existing column keeps its lineage, and a new one may depend on
     * any column but is not a label, so an audit compares it. A step that reads another table must override this.
     */
    default Lineage trace(Lineage input, Function<BoundTable, Lineage> tables) {
        return input.leaving(schema().columns(), input.anything());
    }

    /** Plans the step for an audit. Only a step that is meant to depend on how far the data goes plans differently. */
    default PlannedTable replan(PlanningContext planning, PlannedTable input, AuditCutOffContext cutOff) {
        return plan(planning, input);
    }

    /**
     * The step over rows in memory, if it takes each row alone. It must copy whatever it needs of other tables, as the
     * work folder is closed before any row comes.
     */
    default Optional<LiveRows> live(PlanningContext planning, LiveRows input) {
        return Optional.empty();
    }

    static BoundStep of(Schema schema, BiFunction<PlanningContext, PlannedTable, PlannedTable> plan) {
        record Planned(Schema schema, BiFunction<PlanningContext, PlannedTable, PlannedTable> how)
                implements BoundStep {
            @Override
            public PlannedTable plan(PlanningContext planning, PlannedTable input) {
                return how.apply(planning, input);
            }
        }
        return new Planned(schema, plan);
    }
}
