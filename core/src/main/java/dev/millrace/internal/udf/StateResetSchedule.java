package dev.millrace.internal.udf;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.Lookback;
import dev.millrace.internal.sql.TimeSql;
import java.io.Serializable;

/**
 * The instants at which a stream's state starts afresh. They follow from its lookback alone, so even a stream that
 * remembers more than it has declared gives the same events at any block size.
 *
 * @param period the nanoseconds between them, a power of two; 0 if there are none
 * @param warmUp the nanoseconds before each whose events the new state is shown first
 */
public record StateResetSchedule(long period, long warmUp) implements Serializable {
    private static final StateResetSchedule NEVER = new StateResetSchedule(0, 0);

    /** Warming up adds at most one part in this many to the work. */
    private static final int WARM_UPS_IN_PERIOD = 8;

    static StateResetSchedule of(Lookback lookback) {
        if (requireNonNull(lookback, "lookback() returned null") instanceof Lookback.Recent recent) {
            long warmUp = recent.duration().toNanos();
            return new StateResetSchedule(warmUp == 0 ? 1 : 2 * Long.highestOneBit(WARM_UPS_IN_PERIOD * warmUp - 1), warmUp);
        }
        return NEVER;
    }

    /** Whether each instant has a state of its own, which sees no other. */
    public boolean atEachInstant() {
        return period == 1;
    }

    /**
     * Those for events that can be late. One may come at any time and need the events from before its own, so no instant
     * is safe for a state that looks back at all.
     */
    public StateResetSchedule withLateEvents() {
        return atEachInstant() ? this : NEVER;
    }

    /** The last restart at or before a time. */
    public long latest(long time) {
        return period == 0 ? Long.MIN_VALUE : time & -period;
    }

    /** The time of the earliest event that a state is shown. */
    public long horizon(long restart) {
        return TimeSql.plus(restart, -warmUp);
    }
}
