package dev.millrace.api;

import java.math.BigDecimal;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A column that is written. It is null in each row in which it is not set. */
public interface Out {
    interface OfLong extends Out {
        void set(long value);
    }

    interface OfDouble extends Out {
        void set(double value);
    }

    interface OfBoolean extends Out {
        void set(boolean value);
    }

    interface OfText extends Out {
        void set(@Nullable String value);
    }

    interface OfInstant extends Out {
        /** Throws if the instant lies outside the years 1678 to 2261. */
        void set(@Nullable Instant value);

        /** Sets the nanoseconds since the epoch. */
        void setNanos(long nanos);
    }

    interface OfDecimal extends Out {
        /** Throws if the value would have to be rounded, or has more than 18 digits. */
        void set(@Nullable BigDecimal value);

        /** Sets the digits without the point: at scale 2, 1250 is 12.5. */
        void setUnscaled(long digits);
    }
}
