package dev.millrace.api;

import java.io.Serializable;

/**
 * The class of a {@code map} step, which adds columns to each row.
 *
 * <p>An instance is used by one thread at a time, for any rows in any order. Its results are cached, so they must depend
 * on nothing but the row and the parameters.
 */
public interface RowMap extends Serializable {
    /** Reads the current row and sets its new columns. If it throws, the row follows {@code bad_rows}. */
    @FunctionalInterface
    interface Mapper {
        void map() throws Exception;
    }

    /** Declares the columns, and returns what to do with each row. Checking a pipeline calls this too, so keep it cheap. */
    Mapper declare(Columns columns);

    /** Does costly work, such as loading a model: once in each worker, after {@link #declare} and before any row. */
    default void setUp() throws Exception {}
}
