package dev.millrace.internal.source.workbook;

import static java.util.Objects.requireNonNullElse;
import static org.apache.poi.ss.SpreadsheetVersion.EXCEL2007;
import static org.apache.poi.xssf.usermodel.XSSFRelation.NS_SPREADSHEETML;

import dev.millrace.internal.base.workbook.CellEscapes;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.apache.poi.ss.usermodel.Comment;
import org.apache.poi.ss.util.CellAddress;
import org.apache.poi.xssf.eventusermodel.XSSFSheetXMLHandler;
import org.jspecify.annotations.Nullable;
import org.xml.sax.Attributes;
import org.xml.sax.SAXException;
import org.xml.sax.helpers.AttributesImpl;

/** Makes {@link SheetRow}s of the rows and cells that POI streams from a sheet. */
final class SheetParser implements XSSFSheetXMLHandler.SheetContentsHandler {
    /**
     * What a sheet has besides its values.
     *
     * @param errors the number of cells that hold an error
     * @param firstError the first of those, as in "#N/A in C5"
     */
    record Findings(List<MergedCells.Range> merges, long errors, String firstError) {}

    /** SAX can be stopped only by an exception. */
    private static final class EnoughRows extends RuntimeException {}

    private final Workbook workbook;
    private final Predicate<SheetRow> takesRow;
    private final List<MergedCells.Range> merges = new ArrayList<>();
    private long errors;
    private String firstError = "";

    private SheetRow row = new SheetRow(0, List.of());

    // The current cell.
    private int column;
    private String type = "n";
    private CellFormat format = CellFormat.NUMBER;
    private boolean hasFormula;
    private @Nullable String value;

    SheetParser(Workbook workbook, Predicate<SheetRow> takesRow) {
        this.workbook = workbook;
        this.takesRow = takesRow;
    }

    Findings parse(InputStream xml) throws IOException, SAXException {
        try {
            Workbook.parse(xml, new StoredValues());
        } catch (EnoughRows expected) {
            // The findings are those of the rows so far.
        }
        return new Findings(merges, errors, firstError);
    }

    @Override
    public void startRow(int index) {
        if (index < row.number() || index > EXCEL2007.getLastRowIndex()) {
            throw new IllegalArgumentException("row " + (index + 1) + " is out of order, or past the last");
        }
        row = new SheetRow(index + 1, new ArrayList<>());
        column = -1;
    }

    @Override
    public void cell(@Nullable String address, @Nullable String stored, @Nullable Comment comment) {
        value = stored == null ? null : CellEscapes.unescape(stored);
    }

    @Override
    public void endRow(int index) {
        if (!row.fields().isEmpty() && !takesRow.test(row)) {
            throw new EnoughRows();
        }
    }

    /** A cell with no address follows the one before. */
    private void startCell(Attributes cell) {
        String address = cell.getValue("r");
        column = address == null ? column + 1 : new CellAddress(address).getColumn();
        if (row.number() == 0 || column < 0 || column > EXCEL2007.getLastColumnIndex()) {
            throw new IllegalArgumentException("a cell lies outside the rows and columns of a sheet");
        }
        type = requireNonNullElse(cell.getValue("t"), "n");
        format = workbook.format(Integer.parseInt("0" + requireNonNullElse(cell.getValue("s"), "")));
        hasFormula = false;
        value = null;
    }

    private void endCell() {
        String field = hasFormula && lacksResult()
                ? CellField.UNCALCULATED
                : value == null || value.isEmpty() ? "" : field(value);
        if (!field.isEmpty()) {
            row.set(column, field);
        }
    }

    /** Libraries do not calculate. Some leave the result out, and others write 0 and ask the spreadsheet to correct it. */
    private boolean lacksResult() {
        return value == null
                || (value.isEmpty() && !type.equals("str"))
                || (value.equals("0") && type.equals("n") && workbook.awaitsCalculation());
    }

    private String field(String stored) {
        try {
            return switch (type) {
                case "n" -> format.field(stored.strip(), workbook.dates());
                case "s" -> format.fieldOfText(workbook.sharedString(Integer.parseInt(stored.strip())));
                case "str", "inlineStr" -> format.fieldOfText(CellField.ofText(stored));
                case "b" -> Boolean.toString(stored.strip().equals("1") || Boolean.parseBoolean(stored.strip()));
                case "d" -> format.fieldOfIso(stored.strip());
                case "e" -> error(stored);
                default -> throw new IllegalArgumentException("the cell " + address() + " has an unknown type");
            };
        } catch (NumberFormatException e) {
            throw new IllegalArgumentException("the cell " + address() + " should hold a number, but does not", e);
        }
    }

    private String error(String error) {
        if (errors++ == 0) {
            firstError = error + " in " + address();
        }
        return "";
    }

    private CellAddress address() {
        return new CellAddress(row.number() - 1, column);
    }

    /**
     * POI's handler gives each cell as a spreadsheet would show it, in which a number, text and an error look alike. It is told
     * no type or style, so it gives the value as it is stored. It also passes over formulas and merged cells, and takes a guide to
     * pronunciation for a part of its text.
     */
    private final class StoredValues extends XSSFSheetXMLHandler {
        private final Attributes none = new AttributesImpl();
        private boolean isInGuide;

        StoredValues() {
            super(null, null, SheetParser.this, /* formulasNotResults= */ false);
        }

        @Override
        public void startElement(String uri, String element, String qualified, Attributes attributes)
                throws SAXException {
            if (uri.equals(NS_SPREADSHEETML)) {
                switch (element) {
                    case "c" -> startCell(attributes);
                    case "f" -> hasFormula = true;
                    case "rPh" -> isInGuide = true;
                    case "mergeCell" ->
                        MergedCells.Range.parse(requireNonNullElse(attributes.getValue("ref"), ""))
                                .ifPresent(merges::add);
                    default -> {}
                }
            }
            super.startElement(uri, element, qualified, element.equals("c") ? none : attributes);
        }

        @Override
        public void characters(char[] text, int start, int length) throws SAXException {
            if (!isInGuide) {
                super.characters(text, start, length);
            }
        }

        @Override
        public void endElement(String uri, String element, String qualified) throws SAXException {
            super.endElement(uri, element, qualified);
            if (element.equals("rPh")) {
                isInGuide = false;
            } else if (element.equals("c") && uri.equals(NS_SPREADSHEETML)) {
                endCell();
            }
        }
    }
}
