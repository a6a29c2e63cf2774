package dev.millrace.internal.base.yaml;

import dev.millrace.internal.base.error.SourceText;
import dev.millrace.result.SourceLocation;
import java.util.List;

/** A pipeline, or a piece of one, as it was written: in a YAML file, or as calls of the Java API. {@link YamlNode} reads it. */
public sealed interface YamlTree {
    SourceLocation place();

    /** A single value, which is a mistake if it stands after a YAML tag. */
    record Scalar(String value, SourceLocation place, boolean isTagged) implements YamlTree {
        public Scalar(String value, SourceLocation place) {
            this(value, place, false);
        }

        public SourceText text() {
            return new SourceText(value, place);
        }
    }

    /** No value at all, which is not the same as empty text. */
    record Empty(SourceLocation place) implements YamlTree {}

    record Sequence(List<YamlTree> items, SourceLocation place) implements YamlTree {}

    record Mapping(List<Pair> pairs, SourceLocation place) implements YamlTree {}

    record Pair(YamlTree key, YamlTree value) {}

    /**
     * An object that a Java program gives where a file could only name one.
     *
     * @param name what messages call it
     */
    record JavaValue(Object object, String name, SourceLocation place) implements YamlTree {}
}
