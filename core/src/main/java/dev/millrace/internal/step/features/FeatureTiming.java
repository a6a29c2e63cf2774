package dev.millrace.internal.step.features;

import dev.millrace.internal.plan.DurationLiteral;
import java.util.Optional;

/** A feature's {@code lag} and {@code every}: at t, it has the value of the last multiple not after t - lag. */
public record FeatureTiming(Optional<DurationLiteral> lag, Optional<EveryPeriod> every) {
    static final FeatureTiming NONE = new FeatureTiming(Optional.empty(), Optional.empty());

    boolean isNone() {
        return lag.isEmpty() && every.isEmpty();
    }
}
