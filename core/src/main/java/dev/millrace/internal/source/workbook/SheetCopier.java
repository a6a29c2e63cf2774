package dev.millrace.internal.source.workbook;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.error.MillraceException;
import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.base.text.Words;
import dev.millrace.internal.base.workbook.CellEscapes;
import dev.millrace.internal.exec.TaskContext;
import dev.millrace.internal.source.csv.GridHeader;
import dev.millrace.internal.source.format.ReadOptions;
import dev.millrace.internal.source.values.StrictCast;
import dev.millrace.internal.sql.DataFile;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;
import org.apache.poi.ss.SpreadsheetVersion;

/**
 * Copies a sheet to CSV of {@link CellField}s, in which each row has the line of its number. Its XML is parsed only once. The
 * rows first go to a scratch file, since the table's columns and the merged cells are known only at the end.
 */
final class SheetCopier {
    private final SheetPlace place;
    private final ReadOptions options;
    private final LongConsumer checkSize;

    private final List<SheetRow> firstRows = new ArrayList<>();

    /** For each column, the last row in which it has a value. */
    private final int[] lastRows = new int[SpreadsheetVersion.EXCEL2007.getMaxColumns()];

    /** The declared types, by column of the sheet. */
    private final Map<Integer, StrictCast> declared = new HashMap<>();

    private SheetParser.Findings findings = new SheetParser.Findings(List.of(), 0, "");
    private long characters;

    /** @param checkSize fails if a copy of so many characters is too large for its workbook */
    SheetCopier(SheetPlace place, ReadOptions options, LongConsumer checkSize) {
        this.place = place;
        this.options = options;
        this.checkSize = checkSize;
    }

    SheetCopy copy(TaskContext context, Workbook workbook, Workbook.Sheet sheet) {
        DataFile rows = context.scratchText(
                place.file(),
                text -> findings = workbook.read(sheet, row -> {
                    survey(row);
                    write(row.toLine(), text);
                    return true;
                }));
        int header = header();
        int[] columns = IntStream.range(0, lastRows.length)
                .filter(column -> lastRows[column] >= header)
                .toArray();
        characters = 0;
        DataFile cells = context.writeText(
                ".csv", text -> writeTable(rows, header, columns[0], columns[columns.length - 1] + 1, text));
        String errors = findings.errors() == 0
                ? ""
                : "read " + Words.count(findings.errors(), "error cell") + " of " + place + " as null, starting with "
                        + Words.printable(findings.firstError());
        List<Integer> formatted = declared.entrySet().stream()
                .filter(column -> !column.getValue().format().isEmpty())
                .map(column -> column.getKey() - columns[0])
                .sorted()
                .toList();
        return new SheetCopy(sheet.name(), cells, characters, header, columns[0], formatted, errors);
    }

    private void survey(SheetRow row) {
        for (int column = 0; column < row.fields().size(); column++) {
            if (!row.field(column).isEmpty()) {
                lastRows[column] = row.number();
            }
        }
        if (firstRows.size() < GridHeader.MAX_ROWS
                && row.number() > options.text().linesToSkip()
                && !row.fields().stream().map(CellField::value).allMatch(String::isBlank)) {
            firstRows.add(row);
        }
    }

    private int header() {
        boolean isGiven = options.text().skip() != null;
        if (firstRows.isEmpty()) {
            throw MillraceException.failure(place + " is empty: it has no header"
                    + (isGiven ? " after the rows to 'skip'. Lower that." : ". Name another 'sheet'."));
        }
        firstRows.forEach(new MergedCells(findings.merges(), (range, field) -> true)::fill);
        if (isGiven) {
            return firstRows.get(0).number();
        }
        int header = SheetHeader.find(firstRows, place);
        TwoRowHeader.check(firstRows, header, findings.merges(), place);
        return header;
    }

    private void writeTable(DataFile rows, int header, int first, int end, PrintWriter text) {
        MergedCells merged = new MergedCells(
                findings.merges(),
                (range, field) -> range.firstRow() > header
                        ? isRepeatedInTable(range, field)
                        : range.firstRow() < header && range.lastRow() == header);
        try (BufferedReader lines = Files.newBufferedReader(rows.path(), UTF_8)) {
            int written = 0;
            for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                SheetRow row = SheetRow.ofLine(line);
                merged.fill(row);
                text.write("\n".repeat(row.number() - written - 1));
                written = row.number();
                if (row.number() == header) {
                    takeHeader(row);
                } else {
                    declared.forEach((column, type) -> round(row, column, type.kind()));
                }
                List<String> fields =
                        row.number() < header ? Lists.map(row.filled(), row::field) : row.between(first, end);
                write(String.join(",", fields), text);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A # that starts a name is escaped, since in a sheet it marks no comment. */
    private void takeHeader(SheetRow row) {
        for (int column : row.filled()) {
            if (row.field(column).equals(CellField.UNCALCULATED)) {
                throw MillraceException.failure(place.of(row.number(), column)
                        + ": the header has a formula with no stored result. " + SheetRows.CALCULATE + ".");
            }
            String name = CellField.value(row.field(column)).strip();
            row.set(column, CellField.ofText(name).replaceFirst("^\"#", '"' + CellEscapes.of('#')));
            StrictCast type = options.declaredType(name);
            if (type != null) {
                declared.put(column, type);
            }
        }
    }

    /** The error of binary arithmetic must not make a value unfit for an exact type. */
    private static void round(SheetRow row, int column, StrictCast.Kind kind) {
        if (kind == StrictCast.Kind.DECIMAL || kind == StrictCast.Kind.INTEGER) {
            row.set(column, CellField.rounded(row.field(column)));
        }
    }

    /** A number may label its rows, as a year does, or be an amount that they share, which a sum must count once. */
    private boolean isRepeatedInTable(MergedCells.Range range, String field) {
        if (!CellField.isNumber(field)) {
            return true;
        }
        StrictCast type = declared.get(range.column());
        if (type == null) {
            throw MillraceException.failure(place.of(range.name()) + ": the number " + field
                    + " is merged over several rows, so it may belong to each, or count once. Declare its column under"
                    + " 'types': as text to repeat it, or as a number to keep it in the first row only.");
        }
        return type.kind() == StrictCast.Kind.TEXT;
    }

    /** Shared strings and empty cells take no room in a workbook, so a small one could make a vast copy. */
    private void write(String line, PrintWriter text) {
        characters += line.length() + 1;
        checkSize.accept(characters);
        text.write(line);
        text.write('\n');
    }
}
