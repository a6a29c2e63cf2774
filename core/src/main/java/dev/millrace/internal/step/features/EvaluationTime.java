package dev.millrace.internal.step.features;

import dev.millrace.internal.plan.time.TimeShift;
import dev.millrace.internal.plan.time.WindowBound;

/**
 * The instant at which features are evaluated for a row.
 *
 * @param justAfter whether the anchor is the nanosecond after an instant that it stands for, which {@code as_of()} gives
 */
record EvaluationTime(WindowBound anchor, boolean justAfter) {
    static final EvaluationTime NOW = new EvaluationTime(WindowBound.NOW, false);

    /** The frame in which a feature with this timing reads its events or its inputs. */
    EvaluationTime within(FeatureTiming timing) {
        WindowBound lagged =
                timing.lag().map(lag -> anchor.then(TimeShift.back(lag))).orElse(anchor);
        return timing.every()
                .map(period -> new EvaluationTime(lagged.then(period.multiples()), false))
                .orElse(new EvaluationTime(lagged, justAfter));
    }

    WindowBound asOf() {
        return anchor.plus(justAfter ? -1 : 0);
    }
}
