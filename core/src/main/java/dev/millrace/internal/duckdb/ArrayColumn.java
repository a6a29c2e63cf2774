package dev.millrace.internal.duckdb;

import dev.millrace.internal.sql.Column;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A column for DuckDB to read.
 *
 * @param words one array of 64-bit values, or two for 128-bit values, the low word first; none for text
 * @param texts the values, if they are text
 * @param nulls the indexes whose value is null
 */
public record ArrayColumn(Column column, List<long[]> words, List<@Nullable String> texts, BitSet nulls) {
    /** A column of numbers with no nulls. */
    public ArrayColumn(Column column, List<long[]> words) {
        this(column, words, List.of(), new BitSet());
    }

    public static ArrayColumn ofTexts(Column column, List<@Nullable String> texts) {
        BitSet nulls = new BitSet();
        for (int row = 0; row < texts.size(); row++) {
            nulls.set(row, texts.get(row) == null);
        }
        return new ArrayColumn(column, List.of(), texts, nulls);
    }

    public static ArrayColumn of(Column column, long[] values) {
        return new ArrayColumn(column, List.of(values));
    }
}
