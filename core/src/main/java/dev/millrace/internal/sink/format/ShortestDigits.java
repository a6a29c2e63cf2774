package dev.millrace.internal.sink.format;

import com.fasterxml.jackson.core.io.NumberOutput;

/** Writes doubles for JSON. Java 17's own digits take several times as long, and are not always the fewest. */
public final class ShortestDigits {
    private ShortestDigits() {}

    /** In the form of {@link Double#toString}, with the fewest digits that give the same double. */
    public static String of(double value) {
        return NumberOutput.toString(value, /* useFastWriter= */ true);
    }
}
