package dev.millrace.read;

import dev.millrace.files.ParquetFooter;
import dev.millrace.sql.DataFile;
import dev.millrace.sql.SqlType;
import dev.millrace.task.Written;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one input file holds.
 *
 * @param rows those that are kept
 * @param rejects the others, if there are any
 * @param rowGroups those of a Parquet file
 * @param text how to read a CSV file
 * @param copy the rows of a file of shapes, as {@link FeatureTable} wrote them
 */
record FileFacts(
        List<FileColumn> columns,
        long rows,
        List<ParquetFooter.Group> rowGroups,
        @Nullable CsvText text,
        @Nullable DataFile copy,
        @Nullable Written rejects)
        implements Serializable {
    /**
     * @param stored its type in the file, which in CSV is text
     * @param forms the bits of the {@link Form}s of its values, where those decide its type
     * @param oddValue a value that has none of the forms but text, or the empty string
     */
    record FileColumn(String name, SqlType stored, int forms, String oddValue) implements Serializable {}
}
