package dev.millrace.internal.source.workbook;

import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import org.apache.poi.ss.util.CellRangeAddress;

/** Repeats the value of a merged cell in each row that it spans, as the rows pass in order. A sheet has it only in the first. */
final class MergedCells {
    /** Rows count from 1, and columns from 0. The value is in the first of each. */
    record Range(String name, int firstRow, int lastRow, int column, int lastColumn) {
        /** A range such as A2:B5, unless it is of whole rows. */
        static Optional<Range> parse(String name) {
            CellRangeAddress cells = CellRangeAddress.valueOf(name);
            return Optional.of(new Range(
                            name,
                            cells.getFirstRow() + 1,
                            cells.getLastRow() + 1,
                            cells.getFirstColumn(),
                            cells.getLastColumn()))
                    .filter(range -> range.column >= 0);
        }
    }

    private record Open(Range range, String field) {}

    private final Queue<Range> ahead = new ArrayDeque<>();
    private final Map<Integer, Open> byColumn = new TreeMap<>();
    private final BiPredicate<Range, String> isRepeated;

    /** @param isRepeated whether a range with this field gives it to a later row */
    MergedCells(List<Range> ranges, BiPredicate<Range, String> isRepeated) {
        ranges.stream()
                .filter(range -> range.lastRow > range.firstRow)
                .sorted(Comparator.comparingInt(Range::firstRow))
                .forEach(ahead::add);
        this.isRepeated = isRepeated;
    }

    void fill(SheetRow row) {
        byColumn.values().removeIf(open -> open.range.lastRow < row.number());
        byColumn.forEach((column, open) -> {
            if (row.field(column).isEmpty() && isRepeated.test(open.range, open.field)) {
                row.set(column, open.field);
            }
        });
        while (!ahead.isEmpty() && ahead.element().firstRow <= row.number()) {
            Range range = ahead.remove();
            String field = row.field(range.column);
            if (range.firstRow == row.number() && !field.isEmpty()) {
                byColumn.put(range.column, new Open(range, field));
            }
        }
    }
}
