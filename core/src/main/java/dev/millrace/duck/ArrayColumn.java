package dev.millrace.duck;

import dev.millrace.sql.Column;
import java.util.List;

/**
 * A column with no nulls, for DuckDB to read.
 *
 * @param words one array of 64-bit values, or two for 128-bit values, the low word first
 */
public record ArrayColumn(Column column, List<long[]> words) {
    public static ArrayColumn of(Column column, long[] values) {
        return new ArrayColumn(column, List.of(values));
    }
}
