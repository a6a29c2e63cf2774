package dev.millrace.internal.step.features;

import dev.millrace.internal.plan.time.TimeShift;
import dev.millrace.internal.plan.time.WindowBound;

/**
 * The instant at which features are evaluated for a row.
 *
 * @param justAfter whether {@code bound} has been moved one nanosecond past the instant that {@code as_of()} gives
 */
record EvaluationTime(WindowBound bound, boolean justAfter) {
    static final EvaluationTime NOW = new EvaluationTime(WindowBound.NOW, false);

    /** The instant at which a feature with this timing reads its events or its inputs. */
    EvaluationTime within(FeatureTiming timing) {
        WindowBound lagged =
                timing.lag().map(lag -> bound.then(TimeShift.back(lag))).orElse(bound);
        return timing.every()
                .map(period -> new EvaluationTime(lagged.then(period.multiples()), false))
                .orElse(new EvaluationTime(lagged, justAfter));
    }

    WindowBound asOf() {
        return bound.plus(justAfter ? -1 : 0);
    }
}
