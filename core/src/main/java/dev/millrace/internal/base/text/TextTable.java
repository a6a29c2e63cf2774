package dev.millrace.internal.base.text;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Rows in aligned columns, for a person to read. */
public final class TextTable {
    private static final int MAX_CELL_WIDTH = 200;
    private static final int CUT_WIDTH = 48;

    private final List<List<String>> rows = new ArrayList<>();
    private final Set<Integer> rightAligned;
    private int headings;

    public TextTable(List<String> heading, Set<Integer> rightAligned) {
        this.rightAligned = rightAligned;
        addHeading(heading);
    }

    /**
     * The size of a table, and its first rows under their names and types.
     *
     * @param afterSize words that follow the size
     * @param types as a pipeline spells them
     * @param rows how many it has in all
     */
    public static String ofRows(
            String afterSize, List<String> names, List<String> types, List<List<@Nullable String>> first, long rows) {
        Set<Integer> numbers = IntStream.range(0, types.size())
                .filter(i -> types.get(i).matches("integer|double|float|decimal\\([\\d,]+\\)"))
                .boxed()
                .collect(Collectors.toSet());
        TextTable table = new TextTable(names, numbers);
        table.addHeading(types);
        first.forEach(cells -> table.add(IntStream.range(0, cells.size())
                .mapToObj(i -> truncated(types.get(i), Objects.requireNonNullElse(cells.get(i), "null")))
                .toList()));
        return Words.count(rows, "row") + ", " + Words.count(names.size(), "column") + afterSize + "\n" + table
                + (rows > first.size() ? "... and " + Words.count(rows - first.size(), "more row") + "\n" : "");
    }

    /** One geometry or model could otherwise fill many screens. */
    private static String truncated(String type, String cell) {
        return width(cell) > CUT_WIDTH && (width(cell) > MAX_CELL_WIDTH || type.matches("(?s)geometry(\\(.*\\))?"))
                ? cell.substring(0, cell.offsetByCodePoints(0, CUT_WIDTH - 3)) + "..."
                : cell;
    }

    private void addHeading(List<String> cells) {
        add(cells);
        headings++;
    }

    public void add(List<String> cells) {
        rows.add(cells.stream().map(Words::printable).toList());
    }

    @Override
    public String toString() {
        StringBuilder text = new StringBuilder();
        int[] widths = IntStream.range(0, rows.get(0).size())
                .map(column -> rows.stream()
                        .mapToInt(row -> width(row.get(column)))
                        .max()
                        .orElse(0))
                .toArray();
        for (int i = 0; i < rows.size(); i++) {
            text.append(line(rows.get(i), widths)).append('\n');
            if (i == headings - 1) {
                text.append(line(IntStream.of(widths).mapToObj("-"::repeat).toList(), widths))
                        .append('\n');
            }
        }
        return text.toString();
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
