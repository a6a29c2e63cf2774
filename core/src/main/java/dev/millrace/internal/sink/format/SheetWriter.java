package dev.millrace.internal.sink.format;

import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.base.text.IsoTimes;
import dev.millrace.internal.base.workbook.CellEscapes;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.SqlType;
import dev.millrace.internal.vector.Batch;
import dev.millrace.internal.vector.ColumnVector;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.List;
import java.util.regex.Pattern;
import org.dhatim.fastexcel.RichText;
import org.dhatim.fastexcel.Worksheet;

/** Streams rows into a sheet. A value that a cell of its own type would change is written as text, and nothing as a formula. */
final class SheetWriter {
    /** The significant digits that a spreadsheet keeps. */
    private static final int MAX_DIGITS = 15;

    private static final int MAX_WIDTH = 60;

    /** A date, or a time to the millisecond, that is from March 1900 to the year 9999. */
    private static final Pattern HAS_SERIAL = Pattern.compile(
            "(?!1900-0[12])(19|[2-9]\\d)\\d\\d-\\d\\d-\\d\\d(T[\\d:]{8}(\\.\\d{1,3}0*)?(Z|[-+][\\d:]+))?");

    // The formats of cells. That of text keeps it text when someone edits it.
    private static final String GENERAL = "";
    private static final String TEXT = "@";
    private static final String INTEGER = "0";
    private static final String DATE = "yyyy\\-mm\\-dd";
    private static final String SECONDS = DATE + "\\ hh:mm:ss";
    private static final String MILLIS = SECONDS + ".000";

    private interface CellWriter {
        /** Sets a cell, given its value as CSV has it, and returns the format that it needs. */
        String write(int row, int column, String value);
    }

    private final Worksheet sheet;
    private final List<Column> columns;
    private final ZoneId zone;
    private final List<CellWriter> cells;
    private int rows;

    SheetWriter(Worksheet sheet, List<Column> columns, ZoneId zone) {
        this.sheet = sheet;
        this.columns = columns;
        this.zone = zone;
        this.cells = Lists.map(columns, column -> cellOf(column.type()));
    }

    private CellWriter cellOf(SqlType type) {
        if (type.isReal()) {
            return this::real;
        }
        if (type.isNumber()) {
            return this::exact;
        }
        if (type.isTemporal()) {
            return this::time;
        }
        return type.equals(SqlType.BOOLEAN) ? this::bool : this::text;
    }

    /** The header stays in view. */
    void addHeader() {
        sheet.freezePane(0, 1);
        for (int i = 0; i < columns.size(); i++) {
            sheet.width(i, width(columns.get(i)));
            text(0, i, columns.get(i).name());
        }
        sheet.range(0, 0, 0, columns.size() - 1).style().bold().format(TEXT).set();
        rows = 1;
    }

    /** A time or an integer that does not fit its column is shown as ####. */
    private static int width(Column column) {
        int values = column.type().isTimestamp() ? "2024-01-31 09:30:00.000".length() : MAX_DIGITS;
        return Math.min(MAX_WIDTH, Math.max(values, column.name().length()) + 2);
    }

    /** Starts with the last column, since fastexcel copies a row each time that it grows. */
    void add(Batch batch) throws IOException {
        for (int column = cells.size() - 1; column >= 0; column--) {
            add(column, batch.vectors().get(column), batch.size());
        }
        rows += batch.size();
        sheet.flush();
    }

    String filledRange() {
        return sheet.range(0, 0, rows - 1, columns.size() - 1).toString();
    }

    /** Cells that follow each other in one format get it together, which is far quicker. */
    private void add(int column, ColumnVector values, int count) {
        String format = GENERAL;
        int first = 0;
        for (int i = 0; i <= count; i++) {
            String next = i == count || values.isNull(i)
                    ? GENERAL
                    : cells.get(column).write(rows + i, column, values.getText(i));
            if (!next.equals(format)) {
                if (!format.equals(GENERAL)) {
                    sheet.range(rows + first, column, rows + i - 1, column)
                            .style()
                            .format(format)
                            .set();
                }
                format = next;
                first = i;
            }
        }
    }

    private String bool(int row, int column, String value) {
        sheet.value(row, column, value.equals("true"));
        return GENERAL;
    }

    private String real(int row, int column, String value) {
        if (!Character.isDigit(value.charAt(value.length() - 1))) {
            return text(row, column, value);
        }
        sheet.value(row, column, new BigDecimal(value));
        return GENERAL;
    }

    /** An integer keeps its format even as text, by which the reader knows it. */
    private String exact(int row, int column, String value) {
        BigDecimal number = new BigDecimal(value);
        boolean fits = value.length() <= MAX_DIGITS || digits(number.stripTrailingZeros()) <= MAX_DIGITS;
        if (fits) {
            sheet.value(row, column, number);
        } else {
            text(row, column, value);
        }
        return number.scale() == 0 ? INTEGER : fits ? GENERAL : TEXT;
    }

    /** Zeros before the point count. */
    private static int digits(BigDecimal number) {
        return number.precision() - Math.min(0, number.scale());
    }

    /** A cell has no zone, so it holds the local time, unless the clocks showed that twice. */
    private String time(int row, int column, String iso) {
        if (!HAS_SERIAL.matcher(iso).matches()) {
            return text(row, column, iso);
        }
        LocalDateTime local = IsoTimes.localTime(iso);
        boolean isDate = !iso.contains("T");
        if (!isDate && zone.getRules().getValidOffsets(local).size() != 1) {
            return text(row, column, iso);
        }
        sheet.value(row, column, local);
        return isDate ? DATE : iso.contains(".") ? MILLIS : SECONDS;
    }

    /**
     * Text is inline, since shared strings would all stay in memory. fastexcel drops the control characters that are not escaped,
     * and tells a spreadsheet to keep the spaces at its ends only for rich text.
     */
    private String text(int row, int column, String value) {
        String escaped = CellEscapes.escape(value, letter -> letter < ' ' && "\t\n\r".indexOf(letter) < 0);
        if (escaped.equals(escaped.strip())) {
            sheet.inlineString(row, column, escaped);
        } else {
            sheet.inlineString(
                    row, column, RichText.builder().run(escaped).end().build());
        }
        return TEXT;
    }
}
