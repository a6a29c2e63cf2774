package dev.millrace.internal.source.csv;

import dev.millrace.internal.source.text.TextFile;
import dev.millrace.internal.source.text.TextLayout;
import dev.millrace.internal.source.text.TextRows;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where the table lies in a delimited file.
 *
 * @param linesAbove the number of lines above the header
 * @param unnamedColumns how many empty columns with no name end each row
 * @param units the row under the header, if it is not data
 * @param footerLine the first line of the total and the notes that end the file, or {@link #NO_FOOTER}
 */
record CsvLayout(
        CsvDialect dialect,
        long linesAbove,
        List<String> names,
        int unnamedColumns,
        @Nullable UnitsRow units,
        long footerLine)
        implements TextLayout {
    static final long NO_FOOTER = Long.MAX_VALUE;

    @Override
    public TextRows rows(TextFile file) {
        return new CsvRows(file, this);
    }

    @Override
    public char delimiter() {
        return dialect.delimiter();
    }

    CsvLayout withFooterFrom(long line) {
        return new CsvLayout(dialect, linesAbove, names, unnamedColumns, units, line);
    }

    CsvLayout withStrictQuotes() {
        return new CsvLayout(dialect.withStrictQuotes(), linesAbove, names, unnamedColumns, units, footerLine);
    }

    CsvLayout withoutUnits() {
        return new CsvLayout(dialect, linesAbove, names, unnamedColumns, null, footerLine);
    }

    /** Whether the record that starts on a line below the header is skipped. Below a total, only notes are. */
    boolean skips(long line, @Nullable List<String> fields) {
        return line == footerLine
                || (line > footerLine && fields != null && CsvFooter.fillsFirstCellAlone(fields))
                || (units != null && line == units.line());
    }
}
