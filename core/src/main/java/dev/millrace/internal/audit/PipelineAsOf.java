package dev.millrace.internal.audit;

import dev.millrace.internal.plan.AuditCutOffContext;
import dev.millrace.internal.plan.BoundTable;
import dev.millrace.internal.plan.PlannedTable;
import dev.millrace.internal.plan.PlanningContext;
import java.time.Instant;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * The pipeline as it would have run at an earlier time.
 *
 * <p>Its labels keep the values that they have in a run, so that a step which filters or groups by one changes nothing
 * else. But a label that a feature reads sees only data up to the cut-off, so that a feature which reads it too soon is
 * caught.
 *
 * @param time nothing later is left in the sources
 */
record PipelineAsOf(long time, boolean labelsSeeAll) {
    PipelineAsOf(long time) {
        this(time, true);
    }

    PlannedTable rows(PlanningContext planning, StepOutput output) {
        List<CutOffFilter> filters = CutOffFilter.before(output.table(), planning.times());
        List<StepOutput> route = output.route();
        // Another table's rows are planned once for all that read them, unless a filter of this table applies inside
        // it.
        boolean reachesBack = filters.stream()
                .anyMatch(filter ->
                        filter.timed().table().name().equals(output.table().name())
                                && !filter.at().is(filter.timed()));
        List<StepOutput> own = reachesBack ? route : route.subList(route.size() - output.steps() - 1, route.size());
        PlannedTable rows = own.get(0).table().source().apply(planning.replacingTables(this::asOfTable));
        for (StepOutput next : own) {
            rows = advance(planning, rows, next);
            for (CutOffFilter filter : filters) {
                if (filter.at().is(next)) {
                    rows = filter.apply(
                            whole(planning).within("cut of " + filter.timed().name()), rows, time);
                }
            }
        }
        return rows;
    }

    private PlannedTable advance(PlanningContext planning, PlannedTable rows, StepOutput to) {
        if (to.steps() == 0) {
            return rows.map(to.schema(), UnaryOperator.identity());
        }
        PlanningContext step = planning.within(to.name());
        PlanningContext forFeatures = step.replacingTables(new PipelineAsOf(time, false)::asOfTable);
        AuditCutOffContext asOf = new AuditCutOffContext(
                time,
                forFeatures,
                labelsSeeAll ? whole(step) : forFeatures,
                whole(step),
                () -> to.previous().orElseThrow().whole(whole(step)));
        return to.lastStep().step().replan(step.replacingTables(this::asOfTable), rows, asOf);
    }

    private BoundTable asOfTable(BoundTable table) {
        String name = table.name() + " at " + Instant.EPOCH.plusNanos(time) + (labelsSeeAll ? "" : ", for features");
        return new BoundTable(name, table.schema(), planning -> rows(planning, StepOutput.end(table)));
    }

    private static PlanningContext whole(PlanningContext planning) {
        return planning.replacingTables(UnaryOperator.identity());
    }
}
