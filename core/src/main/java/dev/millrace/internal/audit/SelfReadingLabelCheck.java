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

/** Finds label leakage: labels that change when the events that their own row came from are removed. */
record SelfReadingLabelCheck(PlanningContext planning, int samples) {
    /** An example for each such label that the steps on a route add, by its name there. */
    Map<String, AuditDifference> along(List<StepOutput> route) {
        Map<String, AuditDifference> found = new LinkedHashMap<>();
        for (StepOutput output : route) {
            if (output.steps() > 0) {
                SelfReadingLabels.of(output.lastStep().step()).ifPresent(labels -> check(output, labels, found));
            }
        }
        return found;
    }

    private void check(StepOutput output, SelfReadingLabels labels, Map<String, AuditDifference> found) {
        PlanningContext step = planning.within("own events of " + output.name());
        TimeIndexedTable rows =
                TimeIndexedTable.of(step, Blocks.withStableOrder(step, output.whole(step)), labels.times());
        CutOffComparison comparison =
                new CutOffComparison(labels.times(), LeakageAudit.keys(output.schema()), labels.columns());
        List<CutOffComparison.Outcome> outcomes =
                step.inParallel(CutOffSelector.choose(step, rows, comparison.keys(), samples), time -> {
                    PlanningContext then = step.within("at " + Instant.EPOCH.plusNanos(time));
                    PlannedTable whole = Blocks.store(then, "rows", rows.during(Interval.between(time, time)));
                    return comparison.of(then, whole, labels.withoutOwnEvents(then, whole, time), time);
                });
        outcomes.forEach(outcome -> new TreeMap<>(outcome.changed()).forEach(found::putIfAbsent));
    }
}
