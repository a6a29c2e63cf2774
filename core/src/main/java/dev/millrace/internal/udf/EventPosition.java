package dev.millrace.internal.udf;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * Where an event stands among the others by when it happened, whenever it arrived: its time, and then its {@code order}.
 *
 * @param order a {@code Long} or a {@code String}. Null comes last
 * @param orderKey decides between orders that are held as text, as a decimal is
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
