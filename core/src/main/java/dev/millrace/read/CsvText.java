package dev.millrace.read;

import static java.util.stream.Collectors.joining;

import dev.millrace.sql.DataFile;
import dev.millrace.sql.Query;
import dev.millrace.task.Workbench;
import java.io.Serializable;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Well-formed CSV for DuckDB to read: the user's file itself, or a copy without its malformed rows and mixed line endings.
 *
 * @param copy that copy, if one was needed
 * @param linesAbove the empty lines above the header
 */
record CsvText(@Nullable DataFile copy, long linesAbove, boolean valuesSpanLines) implements Serializable {
    static CsvText of(Workbench bench, CsvFile csv, CsvFile.Census census) {
        if (census.malformed() == 0 && !census.mixesEndings()) {
            return new CsvText(null, census.linesAbove(), census.valuesSpanLines());
        }
        DataFile copy = bench.writeText(".csv", text -> {
            text.print("c" + ",c".repeat(census.names().size() - 1) + "\n");
            csv.read((row, fault) -> {
                if (fault.isEmpty()) {
                    text.print(row.text() + "\n");
                }
            });
        });
        return new CsvText(copy, 0, census.valuesSpanLines());
    }

    /** Every row as text, in the columns c0, c1 and so on. Nothing is left to DuckDB's sniffer. */
    Query rows(DataFile original, boolean gzipped, int width) {
        return Query.of(
                "SELECT * FROM read_csv({}, auto_detect = false, header = true, skip = {}, delim = ',', quote = '\"', escape = '\"',"
                        + " hive_partitioning = false, buffer_size = 8000000, max_line_size = 8000000, parallel = {}, compression = '{}', columns = {})",
                copy == null ? original : copy,
                linesAbove,
                // In parallel, it must guess where a row starts.
                !valuesSpanLines,
                gzipped && copy == null ? "gzip" : "none",
                IntStream.range(0, width).mapToObj(i -> "c" + i + ": 'VARCHAR'").collect(joining(", ", "{", "}")));
    }
}
