package dev.millrace.read;

import dev.millrace.sql.DataFile;
import dev.millrace.sql.Sql;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * A file of a table, once inspected.
 *
 * @param partitions the values that the names of the folders above it give, by column
 */
record InputFile(DataFile file, InputFormat format, Map<String, Optional<String>> partitions, FileFacts facts) {
    boolean isText() {
        return format.isText();
    }

    /** The Parquet file that has its rows, under the input's name. */
    DataFile parquet() {
        return Objects.requireNonNullElse(facts.copy(), file);
    }

    /** The position of a column in the file, or -1. */
    int indexOf(String column) {
        String folded = Sql.fold(column);
        return IntStream.range(0, facts.columns().size())
                .filter(i -> Sql.fold(facts.columns().get(i).name()).equals(folded))
                .findFirst()
                .orElse(-1);
    }

    Optional<FileFacts.FileColumn> column(String name) {
        int index = indexOf(name);
        return index < 0 ? Optional.empty() : Optional.of(facts.columns().get(index));
    }

    /** The value that the file's folders give a column which the file itself lacks. */
    Optional<String> partition(String column) {
        return indexOf(column) >= 0
                ? Optional.empty()
                : partitions.entrySet().stream()
                        .filter(entry -> Sql.fold(entry.getKey()).equals(Sql.fold(column)))
                        .flatMap(entry -> entry.getValue().stream())
                        .findFirst();
    }
}
