package dev.millrace.internal.source;

import dev.millrace.internal.base.files.Compression;
import dev.millrace.internal.base.files.ParquetFooter;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.DataFile;
import dev.millrace.internal.sql.Sql;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A file of a table, once inspected.
 *
 * @param text the same file, if it is text
 * @param partitions the values that the names of the folders above it give, by column
 * @param written the columns that the marker of its folder records, if it is a part of an output
 */
record InputFile(
        DataFile file,
        @Nullable TextFile text,
        Map<String, Optional<String>> partitions,
        List<Column> written,
        FileFacts facts,
        long bytes) {
    private static final int USUAL_COMPRESSION = 5;

    /** About how large its rows are with no compression. */
    long plainBytes() {
        return text == null
                ? facts.rowGroups().stream()
                        .mapToLong(ParquetFooter.Group::bytes)
                        .sum()
                : text.compression() == Compression.NONE ? bytes : USUAL_COMPRESSION * bytes;
    }

    boolean isText() {
        return text != null;
    }

    Optional<CsvLayout> layout() {
        return Optional.ofNullable(facts.text()).map(TextFacts::layout);
    }

    /** The Parquet file that has its rows, under the input's name. */
    DataFile parquet() {
        return Objects.requireNonNullElse(facts.copy(), file);
    }

    /** The position of a column in the file, or -1. */
    int indexOf(String column) {
        for (int i = 0; i < facts.columns().size(); i++) {
            String name = facts.columns().get(i).name();
            if (name.equalsIgnoreCase(column) && Sql.fold(name).equals(Sql.fold(column))) {
                return i;
            }
        }
        return -1;
    }

    Optional<FileFacts.FileColumn> column(String name) {
        int index = indexOf(name);
        return index < 0 ? Optional.empty() : Optional.of(facts.columns().get(index));
    }

    /** The value that the file's folders give a column which the file itself lacks. */
    Optional<String> partition(String column) {
        // An output's part with no rows may lie in a folder whose name is no value.
        return indexOf(column) >= 0
                        || (facts.rows() == 0 && Column.find(written, column).isPresent())
                ? Optional.empty()
                : partitions.entrySet().stream()
                        .filter(entry -> Sql.fold(entry.getKey()).equals(Sql.fold(column)))
                        .flatMap(entry -> entry.getValue().stream())
                        .findFirst();
    }
}
