package dev.millrace.internal.udf;

import dev.millrace.internal.vector.ColumnVector;
import java.util.List;
import java.util.Optional;

/**
 * The lanes that place events in time.
 *
 * @param orderKey text that sorts as {@code order} does, if that is held as text and events can be late
 * @param sorting the lanes by which events are sorted for playing. Those that are equal in all of them are one message
 */
public record EventTimeColumns(ColumnVector time, Optional<ColumnVector> order, Optional<ColumnVector> orderKey, List<ColumnVector> sorting) {
    EventPosition position(int row) {
        return new EventPosition(
                time.getLong(row),
                order.map(lane -> lane.get(row)).orElse(null),
                orderKey.map(lane -> lane.getText(row)).orElse(""));
    }
}
