package dev.millrace.yaml;

import dev.millrace.error.Place;
import dev.millrace.error.Text;
import java.util.List;

/** A pipeline, or a piece of one, as it was written: in a YAML file, or as calls of the Java API. {@link Node} reads it. */
public sealed interface Tree {
    Place place();

    /** A single value, which is a mistake if it stands after a YAML tag. */
    record Scalar(String value, Place place, boolean isTagged) implements Tree {
        public Scalar(String value, Place place) {
            this(value, place, false);
        }

        public Text text() {
            return new Text(value, place);
        }
    }

    /** No value at all, which is not the same as empty text. */
    record Nothing(Place place) implements Tree {}

    record Items(List<Tree> items, Place place) implements Tree {}

    record Pairs(List<Pair> pairs, Place place) implements Tree {}

    record Pair(Tree key, Tree value) {}

    /**
     * An object that a Java program gives where a file could only name one.
     *
     * @param name what messages call it
     */
    record Given(Object object, String name, Place place) implements Tree {}
}
