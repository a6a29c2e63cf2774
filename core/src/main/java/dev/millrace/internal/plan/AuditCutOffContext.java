package dev.millrace.internal.plan;

import java.util.function.Supplier;

/**
 * What a step needs when an audit plans it again, on the data as it stood at a cut-off time.
 *
 * @param time the cut-off, in nanoseconds; nothing later is left in the sources
 * @param forFeatures gives the tables that features read, in which even labels see nothing after the cut-off
 * @param forLabels gives the tables that labels read
 * @param whole gives tables with no cut-off
 * @param wholeInput the step's own input, with no cut-off
 */
public record AuditCutOffContext(
        long time,
        PlanningContext forFeatures,
        PlanningContext forLabels,
        PlanningContext whole,
        Supplier<PlannedTable> wholeInput) {}
