package dev.millrace.internal.duckdb;

import static java.util.Objects.requireNonNull;

import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One row of a small result, as text. */
public record TextRow(List<@Nullable String> cells) implements Serializable {
    public boolean isNull(int column) {
        return cells.get(column) == null;
    }

    /** A cell that is known not to be null. */
    public String text(int column) {
        return requireNonNull(cells.get(column));
    }

    public long integer(int column) {
        return Long.parseLong(text(column));
    }
}
