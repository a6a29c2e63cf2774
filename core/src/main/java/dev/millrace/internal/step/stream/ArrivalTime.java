package dev.millrace.internal.step.stream;

import dev.millrace.internal.plan.Schema;
import dev.millrace.internal.plan.time.EventVisibility;
import dev.millrace.internal.sql.TimeSql;
import java.io.Serializable;
import java.util.Optional;

/**
 * When the events of a table with {@code known_at} become visible, as SQL for nanoseconds.
 *
 * @param instant when an inclusive feature first sees an event
 * @param exclusive when any other does. At one midnight, it puts the day that has just ended before an event that is known
 *     at that instant, since only the first is visible then
 */
public record ArrivalTime(String instant, String exclusive) implements Serializable {
    /** Empty if events always arrive in time order, which includes a table whose time is also its {@code known_at}. */
    public static Optional<ArrivalTime> of(Schema events, TimeSql times) {
        return EventVisibility.find(events, times)
                .filter(visibility -> visibility.reads().stream().distinct().count() > 1)
                .map(visibility -> new ArrivalTime(visibility.inclusive(), visibility.exclusive()));
    }
}
