package dev.millrace.internal.source.workbook;

import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.base.workbook.CellEscapes;
import dev.millrace.internal.source.text.BadRowReason;
import dev.millrace.internal.source.text.LineReader;
import dev.millrace.internal.source.text.TextFile;
import dev.millrace.internal.source.text.TextRows;
import dev.millrace.internal.source.values.LexicalForm;
import dev.millrace.internal.source.values.TimeFormat;
import dev.millrace.internal.source.values.ValueFormat;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rows of the copy of a sheet, as the rules for CSV find them, but with each cell's own type. */
final class SheetRows implements TextRows {
    static final String CALCULATE = "Open the workbook in a spreadsheet, recalculate it and save it";

    private final SheetCopy copy;
    private final TextRows csv;

    /** The cells of the current row that are numbers, times or booleans. */
    private final BitSet typed = new BitSet();

    /** The column that makes the current row a bad one. */
    private int faulty;

    SheetRows(SheetCopy copy, TextRows csv) {
        this.copy = copy;
        this.csv = csv;
    }

    @Override
    public TextFile file() {
        return csv.file();
    }

    @Override
    public String name(int column) {
        return CellEscapes.unescape(csv.name(column));
    }

    @Override
    public String place(long line) {
        return copy.place(file().name(), line, faulty);
    }

    /** A number cell has no decimal mark, so it says nothing of how text writes one. */
    @Override
    public int forms(int column, String cell) {
        int forms = LexicalForm.of(cell);
        if (LexicalForm.BOOLEAN.in(forms) && !typed.get(column)) {
            return LexicalForm.TEXT.bit();
        }
        if (!LexicalForm.hasNumber(forms)) {
            return forms;
        }
        return typed.get(column)
                ? (LexicalForm.ofMarkedNumber(forms) & ~LexicalForm.POINT.bit()) | LexicalForm.NUMBER_CELL.bit()
                : forms | LexicalForm.TEXT_CELL.bit();
    }

    @Override
    public String plain(int column, String cell, ValueFormat format) {
        if (!typed.get(column)) {
            return format.plain(cell);
        }
        return copy.formatted().contains(column) && CellField.isDate(cell) ? TimeFormat.dateCell(cell) : cell;
    }

    @Override
    public Outline read(Visitor visitor) {
        Outline outline = csv.read(new Visitor() {
            @Override
            public void row(LineReader at, List<@Nullable String> cells) {
                visit(at, cells, visitor);
            }

            @Override
            public void bad(LineReader at, BadRowReason fault) {
                faulty = 0;
                visitor.bad(at, fault);
            }

            @Override
            public void header() {
                visitor.header();
            }

            @Override
            public void skipped(LineReader at) {
                visitor.skipped(at);
            }

            @Override
            public void emptyRow() {
                visitor.emptyRow();
            }
        });
        return new Outline(Lists.map(outline.names(), CellEscapes::unescape), false, true);
    }

    /** Finds each cell in the raw line, since only its quotes there tell text from a number, a time or a boolean. */
    private void visit(LineReader at, List<@Nullable String> cells, Visitor visitor) {
        String line = at.text();
        List<@Nullable String> values = new ArrayList<>(cells.size());
        int start = 0;
        for (String cell : cells) {
            int column = values.size();
            if (cell != null) {
                char first = line.charAt(start);
                if (line.startsWith(CellField.UNCALCULATED, start)) {
                    faulty = column;
                    String reason = "the formula in the column '" + name(column) + "' has no stored result";
                    visitor.bad(at, new BadRowReason(reason, CALCULATE));
                    return;
                }
                typed.set(column, CellField.isTyped(first, cell));
                start += cell.length() + (first == '"' ? 2 + quotesIn(cell) : 0);
            }
            values.add(cell == null ? null : CellEscapes.unescape(cell));
            start++;
        }
        visitor.row(at, values);
    }

    private static int quotesIn(String cell) {
        return cell.length() - cell.replace("\"", "").length();
    }
}
