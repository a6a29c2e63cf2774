package dev.millrace.internal.udf;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * An event's place in event-time order, regardless of when it arrived: by its time, and then by its {@code order}.
 *
 * @param order a {@code Long} or a {@code String}. Null comes last
 * @param orderKey a sort key for an order that is held as text, as a decimal is
 */
public record EventPosition(long time, @Nullable Object order, String orderKey) implements Serializable {
    public boolean isBefore(EventPosition other) {
        if (time != other.time) {
            return time < other.time;
        }
        if (order == null || other.order == null) {
            return order != null;
        }
        return order instanceof Long number ? number < (Long) other.order : orderKey.compareTo(other.orderKey) < 0;
    }
}
