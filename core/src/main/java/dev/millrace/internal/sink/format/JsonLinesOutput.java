package dev.millrace.internal.sink.format;

import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.exec.CopyOptions;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.Query;
import dev.millrace.internal.sql.Sql;
import dev.millrace.internal.sql.TimeSql;
import java.util.List;
import java.util.function.UnaryOperator;

/** Writes JSON Lines, as a single column of text with no quotes. */
record JsonLinesOutput() implements OutputFormat {
    /** Runs over whole strings, up to the next NaN or Infinity that is outside one. */
    private static final String UP_TO_BARE_WORD = "((?:\"(?:[^\"\\\\]|\\\\.)*\"|[^\"])*?)(-?Infinity|NaN)";

    @Override
    public String suffix() {
        return ".jsonl";
    }

    /** JSON has no NaN or infinity, so they become strings. */
    @Override
    public String render(Column column, TimeSql times) {
        UnaryOperator<String> toJson = value -> "to_json(" + value + ")";
        return CsvOutput.asText(column, times, toJson, toJson);
    }

    @Override
    public CopyOptions copyOptions(boolean isFirstPart, List<Column> columns) {
        return new CopyOptions(suffix(), "FORMAT csv, COMPRESSION none, HEADER false, QUOTE '', ESCAPE ''");
    }

    @Override
    public Query encode(Query rendered, List<Column> columns) {
        Query lines = rendered.select(Column.jsonObject(columns) + " AS line");
        if (Lists.map(columns, Column::type).stream().allMatch(type -> type.isReal() || !type.mayHoldReals())) {
            return lines;
        }
        // Inside a list or a struct, DuckDB leaves these words bare. One more is put at the end and cut off again,
        // so that each match starts where the last one ended, and never inside a string.
        return lines.select("CASE WHEN regexp_matches(line, 'NaN|Infinity') THEN left(regexp_replace(line || 'NaN', "
                + Sql.text(UP_TO_BARE_WORD) + ", '\\1\"\\2\"', 'g'), -5) ELSE line END");
    }
}
