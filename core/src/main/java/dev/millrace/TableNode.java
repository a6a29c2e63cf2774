package dev.millrace;

import dev.millrace.internal.base.yaml.YamlTree;

/** The API call that produced a {@link Table}. */
sealed interface TableNode {
    /** Files or rows, with the default name of their table. */
    record Source(YamlTree.Scalar name, YamlTree read) implements TableNode {}

    record Loaded(Pipeline file, YamlTree.Scalar name) implements TableNode {}

    /** A call on another table. */
    sealed interface Derived extends TableNode {
        Table input();
    }

    record Step(Table input, YamlTree step) implements Derived {}

    /** Sets a column role, such as {@code time} or {@code key}. */
    record Role(Table input, String key, YamlTree value) implements Derived {}

    record Name(Table input, YamlTree.Scalar name) implements Derived {}
}
