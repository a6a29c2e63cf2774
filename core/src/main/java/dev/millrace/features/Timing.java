package dev.millrace.features;

import dev.millrace.plan.Span;
import java.util.Optional;

/** A feature's {@code lag} and {@code every}: at t, it has the value of the last multiple not after t - lag. */
public record Timing(Optional<Span> lag, Optional<Period> every) {
    static final Timing NONE = new Timing(Optional.empty(), Optional.empty());

    boolean isNone() {
        return lag.isEmpty() && every.isEmpty();
    }
}
