package dev.millrace.error;

import java.io.Serializable;
import java.util.Comparator;

/** A position in a pipeline file or a Java source. Lines and columns count from 1; a call in Java has the column 0. */
public record Place(String file, int line, int column) implements Serializable, Comparable<Place> {
    @Override
    public int compareTo(Place other) {
        return Comparator.comparingInt(Place::line)
                .thenComparingInt(Place::column)
                .compare(this, other);
    }

    @Override
    public String toString() {
        return file + ":" + line + (column == 0 ? "" : ":" + column);
    }
}
