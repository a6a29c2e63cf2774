package dev.millrace.internal.sink;

import static java.util.stream.Collectors.joining;

import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.Query;
import dev.millrace.internal.sql.Sql;
import java.util.List;

/** Rows as the text of JSON objects. */
public final class JsonRows {
    /** Runs over whole strings, up to the next NaN or Infinity that is outside one. */
    private static final String UP_TO_BARE_WORD = "((?:\"(?:[^\"\\\\]|\\\\.)*\"|[^\"])*?)(-?Infinity|NaN)";

    private JsonRows() {}

    /** One column of text, from rows whose columns {@link OutputFormat#JSON_LINES} has rendered. */
    public static Query of(Query rendered, List<Column> columns) {
        Query lines = rendered.select(columns.stream()
                .map(column -> Sql.text(column.name()) + ", " + column.sql())
                .collect(joining(", ", "json_object(", ")::VARCHAR AS line")));
        if (columns.stream()
                .allMatch(column -> column.type().isReal() || !column.type().mayHoldReals())) {
            return lines;
        }
        // Inside a list or a struct, DuckDB leaves these words bare. One more is put at the end and cut off again, so
        // that
        // each match starts where the last one ended, and never inside a string.
        return lines.select("CASE WHEN regexp_matches(line, 'NaN|Infinity') THEN left(regexp_replace(line || 'NaN', "
                + Sql.text(UP_TO_BARE_WORD) + ", '\\1\"\\2\"', 'g'), -5) ELSE line END");
    }
}
