package dev.millrace.cli;

import static java.util.stream.Collectors.joining;

import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** Rows in aligned columns, for a person to read. */
final class TextTable {
    private final List<List<String>> rows = new ArrayList<>();
    private final Set<Integer> rightAligned;
    private int headings;

    TextTable(List<String> heading, Set<Integer> rightAligned) {
        this.rightAligned = rightAligned;
        addHeading(heading);
    }

    void addHeading(List<String> cells) {
        add(cells);
        headings++;
    }

    void add(List<String> cells) {
        rows.add(cells.stream().map(Words::printable).toList());
    }

    void print(PrintWriter out) {
        int[] widths = IntStream.range(0, rows.get(0).size())
                .map(column -> rows.stream()
                        .mapToInt(row -> width(row.get(column)))
                        .max()
                        .orElse(0))
                .toArray();
        for (int i = 0; i < rows.size(); i++) {
            out.println(line(rows.get(i), widths));
            if (i == headings - 1) {
                out.println(line(IntStream.of(widths).mapToObj("-"::repeat).toList(), widths));
            }
        }
    }

    private String line(List<String> cells, int[] widths) {
        return IntStream.range(0, widths.length)
                .mapToObj(column -> {
                    String padding = " ".repeat(widths[column] - width(cells.get(column)));
                    return rightAligned.contains(column) ? padding + cells.get(column) : cells.get(column) + padding;
                })
                .collect(joining("  "))
                .stripTrailing();
    }

    private static int width(String cell) {
        return cell.codePointCount(0, cell.length());
    }
}
