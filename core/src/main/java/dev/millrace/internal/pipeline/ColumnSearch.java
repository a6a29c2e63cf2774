package dev.millrace.internal.pipeline;

import dev.millrace.internal.plan.BoundTable;
import dev.millrace.internal.plan.ColumnsNotKnown;
import dev.millrace.internal.plan.PlannedTable;
import dev.millrace.internal.plan.Planner;
import dev.millrace.internal.plan.PlanningContext;
import dev.millrace.internal.plan.StageNotRun;
import dev.millrace.internal.sql.Sql;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;

/**
 * The tables for which binding may compute rows, where a {@link RowDependentStep} needs them for its columns.
 *
 * @param tables their names. Those that they read need not be named
 * @param planners makes a planner for rows of some lengths, given the tables whose order is {@link OrderUse#unused}
 */
public record ColumnSearch(List<String> tables, BiFunction<RowLengths, Set<String>, Planner> planners) {
    boolean includes(TableSpec table) {
        return Sql.hasName(tables, table.name().value());
    }

    /**
     * Plans the steps of a table that are bound so far. It takes a new planner, since one keeps a single plan for each table.
     * The stages get the names that they have in a run.
     */
    <T> T inspect(
            BoundTable soFar,
            String label,
            RowLengths lengths,
            OrderUse orders,
            BiFunction<PlanningContext, PlannedTable, T> find) {
        try (Planner planner = planners.apply(lengths, orders.unusedBy(soFar))) {
            return find.apply(planner.planning(soFar.name()).within(label), planner.table(soFar));
        } catch (StageNotRun notRun) {
            throw new ColumnsNotKnown(notRun.stage());
        }
    }
}
