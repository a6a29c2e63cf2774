package dev.millrace.internal.base.error;

import dev.millrace.error.MillraceException;
import dev.millrace.result.SourceLocation;
import java.io.Serializable;

/** Something that the user wrote, with the place to blame if it is wrong. */
public record SourceText(String value, SourceLocation place) implements Serializable {
    public MillraceException mistake(String message) {
        return MillraceException.mistake(place, message);
    }

    /** Other words at the same place. */
    public SourceText with(String other) {
        return new SourceText(other, place);
    }

    @Override
    public String toString() {
        return value;
    }
}
