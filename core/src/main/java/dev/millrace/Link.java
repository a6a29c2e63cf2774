package dev.millrace;

import dev.millrace.yaml.Tree;

/** The last call in the making of a {@link Table}. */
sealed interface Link {
    /** Files or rows, with what to call their table if the user does not. */
    record Source(Tree.Scalar name, Tree read) implements Link {}

    record Loaded(Pipeline file, Tree.Scalar name) implements Link {}

    /** A call on another table. */
    sealed interface Derived extends Link {
        Table input();
    }

    record Step(Table input, Tree step) implements Derived {}

    /** Sets {@code time}, {@code key} or another part that a column plays. */
    record Role(Table input, String key, Tree value) implements Derived {}

    record Name(Table input, Tree.Scalar name) implements Derived {}
}
