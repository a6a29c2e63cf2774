package dev.millrace.internal.sink.format;

import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.base.error.SourceText;
import dev.millrace.internal.base.text.Words;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.TimeSql;
import java.util.List;
import java.util.Locale;

/** The registry of output formats. */
public final class OutputFormats {
    public static final OutputFormat CSV = new CsvOutput(".csv", "none");
    public static final OutputFormat JSON_LINES = new JsonLinesOutput();
    public static final OutputFormat PARQUET = new ParquetOutput();

    private static final List<OutputFormat> ALL = List.of(
            CSV,
            new CsvOutput(".csv.gz", "gzip"),
            JSON_LINES,
            PARQUET,
            new WorkbookOutput(),
            new GeoJsonOutput(),
            new GeoPackageOutput());

    private OutputFormats() {}

    /** SQL for a column's value as JSON text, just as {@link #JSON_LINES} writes it. It is null for a null. */
    public static String jsonValue(Column column, TimeSql times) {
        return new JsonLinesOutput().value(column, times);
    }

    /** All their suffixes, as alternatives in a sentence. */
    public static String suffixes() {
        return Words.alternatives(Lists.map(ALL, OutputFormat::suffix));
    }

    /** The format that a file's suffix selects. */
    public static OutputFormat of(SourceText path) {
        for (OutputFormat format : ALL) {
            if (path.value().toLowerCase(Locale.ROOT).endsWith(format.suffix())) {
                return format;
            }
        }
        throw path.mistake("'" + path + "' must end in " + suffixes() + ", or in / for a folder of Parquet parts.");
    }
}
