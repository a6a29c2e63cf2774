package dev.millrace.internal.audit;

import dev.millrace.internal.plan.Blocks;
import dev.millrace.internal.plan.PlannedTable;
import dev.millrace.internal.plan.PlanningContext;
import dev.millrace.internal.plan.time.Interval;
import dev.millrace.internal.step.features.SelfReadingLabels;
import dev.millrace.result.AuditDifference;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Finds labels that change when the events which their own row comes from are taken away. */
record OwnEventsCheck(PlanningContext planning, int samples) {
    /** An example for each such label that the steps on a route add, by its name there. */
    Map<String, AuditDifference> along(List<StepOutput> route) {
        Map<String, AuditDifference> found = new LinkedHashMap<>();
        for (StepOutput point : route) {
            if (point.steps() > 0) {
                SelfReadingLabels.of(point.lastStep().step()).ifPresent(labels -> check(point, labels, found));
            }
        }
        return found;
    }

    private void check(StepOutput point, SelfReadingLabels labels, Map<String, AuditDifference> found) {
        PlanningContext step = planning.within("own events of " + point.name());
        TimeIndexedTable rows = TimeIndexedTable.of(step, Blocks.fixed(step, point.whole(step)), labels.times());
        CutOffComparison comparison =
                new CutOffComparison(labels.times(), Audit.keys(point.schema()), labels.columns());
        List<CutOffComparison.Outcome> outcomes =
                step.inParallel(CutOffs.choose(step, rows, comparison.keys(), samples), time -> {
                    PlanningContext then = step.within("at " + Instant.EPOCH.plusNanos(time));
                    PlannedTable whole = Blocks.store(then, "rows", rows.during(Interval.between(time, time)));
                    return comparison.of(then, whole, labels.withoutOwnEvents(then, whole, time), time);
                });
        outcomes.forEach(outcome -> new TreeMap<>(outcome.changed()).forEach(found::putIfAbsent));
    }
}
