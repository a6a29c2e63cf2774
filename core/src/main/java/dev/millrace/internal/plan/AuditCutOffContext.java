package dev.millrace.internal.plan;

import java.util.function.Supplier;

/**
 * What a step may need while it is planned as things stood at an earlier time.
 *
 * @param time the cut-off, in nanoseconds; nothing later is left in the sources
 * @param forFeatures gives tables in which labels too have lost what came later
 * @param forLabels gives the tables that labels read
 * @param whole gives tables as a run does
 * @param wholeInput the step's own input, as a run has it
 */
public record AuditCutOffContext(
        long time,
        PlanningContext forFeatures,
        PlanningContext forLabels,
        PlanningContext whole,
        Supplier<PlannedTable> wholeInput) {}
