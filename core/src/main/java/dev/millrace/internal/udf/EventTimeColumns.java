package dev.millrace.internal.udf;

import dev.millrace.internal.vector.ColumnVector;
import java.util.List;
import java.util.Optional;

/**
 * The vectors that order events in time.
 *
 * @param orderKey text that sorts as {@code order} does, if that is held as text and events can be late
 * @param sortColumns the order in which events are processed. Events that are equal in all of them form one message
 */
public record EventTimeColumns(
        ColumnVector time,
        Optional<ColumnVector> order,
        Optional<ColumnVector> orderKey,
        List<ColumnVector> sortColumns) {
    EventPosition position(int row) {
        return new EventPosition(
                time.getLong(row),
                order.map(vector -> vector.get(row)).orElse(null),
                orderKey.map(vector -> vector.getText(row)).orElse(""));
    }
}
