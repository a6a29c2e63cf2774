package dev.millrace.internal.udf;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.Lookback;
import dev.millrace.internal.sql.TimeSql;
import java.io.Serializable;

/**
 * The instants at which a stream's state is reset. They depend only on its lookback, so even a stream that remembers more
 * than it has declared gives the same events at any block size.
 *
 * @param period the nanoseconds between resets, a power of two; 0 if there are none
 * @param warmUp how many nanoseconds of earlier events a new state is given first
 */
public record StateResetSchedule(long period, long warmUp) implements Serializable {
    private static final StateResetSchedule NEVER = new StateResetSchedule(0, 0);

    /** Warming up adds at most one part in this many to the work. */
    private static final int WARM_UPS_IN_PERIOD = 8;

    static StateResetSchedule of(Lookback lookback) {
        if (requireNonNull(lookback, "lookback() returned null") instanceof Lookback.Recent recent) {
            long warmUp = recent.duration().toNanos();
            return new StateResetSchedule(
                    warmUp == 0 ? 1 : 2 * Long.highestOneBit(WARM_UPS_IN_PERIOD * warmUp - 1), warmUp);
        }
        return NEVER;
    }

    /** Whether each instant has a state of its own, which sees no other. */
    public boolean atEachInstant() {
        return period == 1;
    }

    /**
     * The schedule if events can be late. A late event may arrive at any time and need the events before it, so a state
     * that looks back at all is never reset.
     */
    public StateResetSchedule withLateEvents() {
        return atEachInstant() ? this : NEVER;
    }

    /** The last reset at or before a time. */
    public long latest(long time) {
        return period == 0 ? Long.MIN_VALUE : time & -period;
    }

    /** The time of the earliest event that warms up the state of a reset. */
    public long warmUpStart(long reset) {
        return TimeSql.plus(reset, -warmUp);
    }
}
