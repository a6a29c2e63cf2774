package dev.millrace.internal.session;

import dev.millrace.internal.sql.Column;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Receives the rows of a table that is being printed. */
public interface RowListener {
    default void columns(List<Column> columns) {}

    /** A row as CSV output would spell it, with null for null; or if JSON was asked for, one cell with an object. */
    void row(List<@Nullable String> cells);

    /** Follows the last row. */
    default void end() {}
}
