package dev.millrace.internal.step.stream.book;

import static java.util.Objects.requireNonNull;

import dev.millrace.internal.udf.EventPosition;
import java.io.Serializable;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Applies updates that arrive out of order, so that a book is what they would have made in order. It remembers when each
 * level was last set or deleted, back to the newest snapshot.
 */
final class OutOfOrderUpdates implements Serializable {
    private final Side bids;
    private final Side asks;
    private @Nullable EventPosition snapshot;
    private @Nullable EventPosition newest;

    private record Side(PriceLevels levels, Map<Long, EventPosition> lastUpdates) implements Serializable {
        void clearUpTo(EventPosition position) {
            lastUpdates.forEach((price, last) -> {
                if (!position.isBefore(last)) {
                    levels.set(price, 0);
                }
            });
            lastUpdates.values().removeIf(last -> !position.isBefore(last));
        }
    }

    OutOfOrderUpdates(PriceLevels bids, PriceLevels asks) {
        this.bids = new Side(bids, new HashMap<>());
        this.asks = new Side(asks, new HashMap<>());
    }

    /** Removes the levels that no newer update has set. A further row of the same snapshot, or an older one, removes none. */
    void startSnapshot(EventPosition position) {
        if (snapshot == null || snapshot.isBefore(position)) {
            snapshot = position;
            bids.clearUpTo(position);
            asks.clearUpTo(position);
        }
    }

    /** Sets a level, unless a newer update or snapshot has already done so. */
    void set(boolean isBid, long price, long size, EventPosition position) {
        if (newest == null || newest.isBefore(position)) {
            newest = position;
        }
        Side side = isBid ? bids : asks;
        EventPosition last = side.lastUpdates().getOrDefault(price, snapshot);
        if (last == null || !position.isBefore(last)) {
            side.lastUpdates().put(price, position);
            side.levels().set(price, size);
        }
    }

    /** The position of the newest update so far. There must have been one. */
    EventPosition newest() {
        return requireNonNull(newest);
    }
}
