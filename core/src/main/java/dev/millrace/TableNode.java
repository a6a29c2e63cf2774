package dev.millrace;

import dev.millrace.internal.base.yaml.YamlTree;

/** The last call in the making of a {@link Table}. */
sealed interface TableNode {
    /** Files or rows, with what to call their table if the user does not. */
    record Source(YamlTree.Scalar name, YamlTree read) implements TableNode {}

    record Loaded(Pipeline file, YamlTree.Scalar name) implements TableNode {}

    /** A call on another table. */
    sealed interface Derived extends TableNode {
        Table input();
    }

    record Step(Table input, YamlTree step) implements Derived {}

    /** Sets {@code time}, {@code key} or another part that a column plays. */
    record Role(Table input, String key, YamlTree value) implements Derived {}

    record Name(Table input, YamlTree.Scalar name) implements Derived {}
}
