package dev.millrace.api;

import java.io.Serializable;

/**
 * The class of a {@code do} step, which turns each whole group into any number of rows.
 *
 * <p>An instance is used by one thread at a time, for any groups in any order. Its results are cached, so they must depend
 * on nothing but the group and the parameters.
 */
public interface GroupFunction extends Serializable {
    /** Reads a group and emits its rows. If it throws, the group's rows follow {@code bad_rows}. */
    @FunctionalInterface
    interface Handler {
        void handle(Group group) throws Exception;
    }

    /** Declares the columns, and returns what to do with each group. Checking a pipeline calls this too, so keep it cheap. */
    Handler declare(Columns columns);

    /** Does costly work, such as loading a model: once in each worker, after {@link #declare} and before any group. */
    default void setUp() throws Exception {}
}
