package dev.millrace.internal.source;

import dev.millrace.internal.source.values.ValueForm;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rows of a text file, each checked before DuckDB sees it. */
sealed interface TextRows permits CsvFile, JsonLines {
    interface Visitor {
        /** Takes a row that is well formed. The cells of columns that only later rows have are left off. */
        void row(TextRecordReader at, List<@Nullable String> cells);

        default void bad(TextRecordReader at, BadRowReason fault) {}

        default void header() {}

        /** Takes a title, a row of units, a total or a note. */
        default void passedOver(TextRecordReader at) {}

        default void emptyRow() {}
    }

    /**
     * What a reading of the whole file found.
     *
     * @param isPlain whether DuckDB would find the same rows in the file as it is
     */
    record Outline(List<String> names, boolean isPlain, boolean valuesSpanLines) {}

    /** A delimited file if it has a layout, and otherwise JSON Lines. */
    static TextRows of(TextFile file, @Nullable CsvLayout layout) {
        return layout == null ? new JsonLines(file) : new CsvFile(file, layout);
    }

    TextFile file();

    Outline read(Visitor visitor);

    /** The name of a column that a row has had. */
    String name(int column);

    /** The {@link ValueForm}s of a cell of the row that is being visited. */
    default int forms(int column, String cell) {
        return ValueForm.of(cell);
    }
}
