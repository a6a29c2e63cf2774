package dev.millrace.internal.source;

import dev.millrace.internal.base.files.ParquetFooter;
import dev.millrace.internal.exec.WrittenFile;
import dev.millrace.internal.source.values.ValueForm;
import dev.millrace.internal.source.values.ValueFormat;
import dev.millrace.internal.sql.DataFile;
import dev.millrace.internal.sql.SqlType;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one input file holds.
 *
 * @param rows those that are kept
 * @param rejects the others, if there are any
 * @param rowGroups those of a Parquet file
 * @param scan how to read a Parquet file, or the copy
 * @param text how to read a text file
 * @param copy the rows of a file of shapes, as {@link LayerToParquet} wrote them
 */
record FileFacts(
        List<FileColumn> columns,
        long rows,
        List<ParquetFooter.Group> rowGroups,
        @Nullable ParquetScan scan,
        @Nullable TextFacts text,
        @Nullable DataFile copy,
        @Nullable WrittenFile rejects)
        implements Serializable {
    FileFacts withColumns(List<FileColumn> others) {
        return new FileFacts(others, rows, rowGroups, scan, text, copy, rejects);
    }

    /**
     * @param stored its type in the file, which in a text file is text
     * @param forms the bits of the {@link ValueForm}s of its values, where those decide its type
     * @param oddValue a value that may be why it is text, or the empty string
     * @param isMostlyValues whether its first rows have more numbers, times and booleans than words
     * @param doubt a value that reads two ways
     * @param currencies the first two different signs among its numbers
     * @param spelling that of a column whose type is declared
     */
    record FileColumn(
            String name,
            SqlType stored,
            int forms,
            String oddValue,
            boolean isMostlyValues,
            @Nullable Example doubt,
            List<String> currencies,
            ValueFormat spelling)
            implements Serializable {
        FileColumn named(String other) {
            return new FileColumn(other, stored, forms, oddValue, isMostlyValues, doubt, currencies, spelling);
        }

        FileColumn declared(int found, ValueFormat settled) {
            return new FileColumn(name, stored, found, "", false, null, currencies, settled);
        }
    }

    record Example(long line, String value) implements Serializable {}
}
