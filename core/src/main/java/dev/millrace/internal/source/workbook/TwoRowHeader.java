package dev.millrace.internal.source.workbook;

import dev.millrace.error.MillraceException;
import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.base.text.Words;
import dev.millrace.internal.sql.Sql;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Refuses a header whose upper row has headings merged over several columns, as pandas writes one, if neither row can name the
 * columns alone. The lower row would be read as data, or its names would repeat.
 */
final class TwoRowHeader {
    private TwoRowHeader() {}

    /** @param header the number of the row that looks most like the header */
    static void check(List<SheetRow> rows, int header, List<MergedCells.Range> merges, SheetPlace place) {
        SheetRow names = row(rows, header);
        SheetRow above = row(rows, header - 1);
        // A lone cell above is a title.
        Optional<MergedCells.Range> found = above.filled().size() > 1 && repeatsAName(names)
                ? heading(above, names, merges)
                : heading(names, row(rows, header + 1), merges);
        found.ifPresent(range -> {
            String text = CellField.value(row(rows, range.lastRow()).field(range.column()));
            throw MillraceException.failure(place.of(range.name()) + ": '" + Words.printable(text)
                    + "' heads several columns, but a header has one row. Give each column a name of its own, or choose the"
                    + " header with 'skip': " + (range.lastRow() - 1) + " for this row, or " + range.lastRow()
                    + " for the next. Repeated names then become x, x_2 and so on.");
        });
    }

    /** A cell of the upper row that is merged over several values of the lower. */
    private static Optional<MergedCells.Range> heading(SheetRow upper, SheetRow lower, List<MergedCells.Range> merges) {
        return merges.stream()
                .filter(range -> range.lastRow() == upper.number()
                        && !upper.field(range.column()).isEmpty())
                .filter(range -> IntStream.rangeClosed(range.column(), range.lastColumn())
                                .filter(column -> !lower.field(column).isEmpty())
                                .count()
                        > 1)
                .findFirst();
    }

    private static boolean repeatsAName(SheetRow row) {
        List<String> names = Lists.map(
                row.filled(),
                column -> Sql.fold(CellField.value(row.field(column)).strip()));
        return Lists.distinct(names).size() < names.size();
    }

    private static SheetRow row(List<SheetRow> rows, int number) {
        return rows.stream().filter(row -> row.number() == number).findFirst().orElse(new SheetRow(number, List.of()));
    }
}
