package dev.millrace.error;

import java.io.Serializable;

/** Something that the user wrote, with the place to blame if it is wrong. */
public record Text(String value, Place place) implements Serializable {
    public MillraceException mistake(String message) {
        return MillraceException.mistake(place, message);
    }

    /** Other words at the same place. */
    public Text with(String other) {
        return new Text(other, place);
    }

    @Override
    public String toString() {
        return value;
    }
}
