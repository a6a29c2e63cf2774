package dev.millrace.internal.base.error;

import dev.millrace.error.MillraceException;
import dev.millrace.result.SourceLocation;
import java.io.Serializable;

/** Text that the user wrote, with its source location for error messages. */
public record SourceText(String value, SourceLocation place) implements Serializable {
    public MillraceException mistake(String message) {
        return MillraceException.mistake(place, message);
    }

    /** Other text with the same location. */
    public SourceText with(String other) {
        return new SourceText(other, place);
    }

    @Override
    public String toString() {
        return value;
    }
}
