package dev.millrace.api;

import java.math.BigDecimal;
import java.time.Instant;

/** A column that is read, at the current row. Getting a null throws, so ask {@link #isNull} where there may be one. */
public interface In {
    boolean isNull();

    interface OfLong extends In {
        long get();
    }

    interface OfDouble extends In {
        double get();
    }

    interface OfBoolean extends In {
        boolean get();
    }

    interface OfText extends In {
        String get();
    }

    interface OfInstant extends In {
        Instant get();

        /** Nanoseconds since the epoch, which makes no object. */
        long nanos();
    }

    interface OfDecimal extends In {
        BigDecimal get();

        /** The digits without the point, which makes no object: at scale 2, 12.5 is 1250. */
        long unscaled();
    }
}
