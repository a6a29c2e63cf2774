package dev.millrace.internal.sink;

import static java.util.stream.Collectors.joining;

import com.google.gson.JsonPrimitive;
import dev.millrace.internal.base.error.SourceText;
import dev.millrace.internal.exec.CopyOptions;
import dev.millrace.internal.plan.Blocks;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.Sql;
import dev.millrace.internal.sql.SqlType;
import dev.millrace.internal.sql.TimeSql;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** The formats that can be written, which a path's ending picks. */
public enum OutputFormat {
    CSV(".csv", "FORMAT csv, COMPRESSION none"),
    GZIPPED_CSV(".csv.gz", "FORMAT csv, COMPRESSION gzip"),
    /** {@link JsonRows} makes each line, so it is written as a lone column with no quotes. */
    JSON_LINES(".jsonl", "FORMAT csv, COMPRESSION none, HEADER false, QUOTE '', ESCAPE ''"),
    PARQUET(".parquet", "FORMAT parquet, COMPRESSION snappy, DICTIONARY_SIZE_LIMIT 4096"),
    FOLDER("/", "FORMAT parquet, COMPRESSION snappy, DICTIONARY_SIZE_LIMIT 4096");

    private final String ending;
    private final String options;

    OutputFormat(String ending, String options) {
        this.ending = ending;
        this.options = options;
    }

    static OutputFormat of(SourceText path) {
        return Stream.of(values())
                .filter(format -> path.value().toLowerCase(Locale.ROOT).endsWith(format.ending))
                .findFirst()
                .orElseThrow(() -> path.mistake("'" + path
                        + "' must end in .csv, .csv.gz, .jsonl or .parquet, or in / for a folder of Parquet parts."));
    }

    boolean isParquet() {
        return this == PARQUET || this == FOLDER;
    }

    /** How to write one part. Text parts are joined end to end, which gzip allows too, so only the first has a header. */
    CopyOptions part(boolean first, List<Column> columns) {
        return new CopyOptions(
                this == FOLDER ? PARQUET.ending : ending,
                options
                        + (this == CSV || this == GZIPPED_CSV
                                ? ", HEADER " + first
                                : this == JSON_LINES
                                        ? ""
                                        : ", ROW_GROUP_SIZE " + Blocks.rowGroupRows(columns.size()) + ", "
                                                + Blocks.ROW_GROUP_BYTES + geoMetadata(columns)));
    }

    /** Makes a file with shapes GeoParquet. DuckDB's own metadata describes one part, so it would be wrong once parts are joined. */
    private static String geoMetadata(List<Column> columns) {
        List<String> names = columns.stream()
                .filter(column -> column.type().isGeometry())
                .map(column -> new JsonPrimitive(column.name()).toString())
                .toList();
        if (names.isEmpty()) {
            return "";
        }
        String described = names.stream()
                .map(name -> name + ":{\"encoding\":\"WKB\",\"geometry_types\":[]}")
                .collect(joining(","));
        return ", KV_METADATA {geo: "
                + Sql.text("{\"version\":\"1.0.0\",\"primary_column\":" + names.get(0) + ",\"columns\":{" + described
                        + "}}")
                + "}";
    }

    /** SQL for a column as this format holds it. */
    public String render(Column column, TimeSql times) {
        SqlType type = column.type();
        if (isParquet()) {
            // Few readers know Parquet's type for a column of nothing.
            return (type.equals(SqlType.NULL) ? SqlType.TEXT : type.stored()).cast(column.sql());
        }
        if (type.isTimestamp()) {
            return times.toIso(column.sql(), type);
        }
        if (!type.isReal()) {
            return column.sql();
        }
        String word = "CASE WHEN isnan(" + column.sql() + ") THEN 'NaN' WHEN " + column.sql()
                + " > 0 THEN 'Infinity' ELSE '-Infinity' END";
        // JSON has no such numbers, so there they are strings.
        return this == JSON_LINES
                ? "CASE WHEN NOT isfinite(" + column.sql() + ") THEN to_json(" + word + ") ELSE to_json(" + column.sql()
                        + ") END"
                : "CASE WHEN NOT isfinite(" + column.sql() + ") THEN " + word + " ELSE " + column.sql()
                        + "::VARCHAR END";
    }
}
