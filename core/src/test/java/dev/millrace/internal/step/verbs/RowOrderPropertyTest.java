package dev.millrace.internal.step.verbs;

import static java.util.Comparator.comparing;
import static java.util.Comparator.naturalOrder;
import static java.util.Comparator.nullsLast;
import static java.util.Comparator.reverseOrder;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.testing.Project;
import dev.millrace.testing.ProjectTest;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.BiPredicate;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Random trees of tables, against the same verbs on lists, which keep their order as dplyr's data frames do. */
class RowOrderPropertyTest extends ProjectTest {
    private record Row(@Nullable Integer g, int x) {
        String csv() {
            return Objects.toString(g, "") + "," + x;
        }
    }

    private record Table(String name, List<Row> rows) {}

    private record Step(String yaml, List<Row> rows) {}

    private final List<String> tables = new ArrayList<>();
    private Random random = new Random(0);

    static LongStream seeds() {
        return LongStream.range(0, Long.getLong("seeds", 8));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void rowsAreInTheOrderOfTheLists(long seed) {
        random = new Random(new SplittableRandom(seed).nextLong());
        Table last = table(2);
        project.pipeline(
                "tables:\n" + String.join("", tables) + "  result: {from: " + last.name()
                        + ", write: out/result.csv, steps: [mutate: {n: row_number()}, group_by: g, mutate: {before: lag(x)}]}");
        List<String> expected = new ArrayList<>(List.of("g,x,n,before"));
        for (int i = 0; i < last.rows().size(); i++) {
            Row row = last.rows().get(i);
            String before = last.rows().subList(0, i).stream()
                    .filter(earlier -> Objects.equals(earlier.g(), row.g()))
                    .map(earlier -> Integer.toString(earlier.x()))
                    .reduce("", (first, second) -> second);
            expected.add(row.csv() + "," + (i + 1) + "," + before);
        }

        for (long blockRows : new long[] {Project.DEFAULT, 3 + random.nextInt(6)}) {
            project.run(blockRows);
            assertThat(project.lines("out/result.csv")).as("%s", tables).containsExactlyInAnyOrderElementsOf(expected);
        }
    }

    /** Every table has the columns g and x. Its steps read tables of less depth. */
    private Table table(int depth) {
        Table start = depth == 0 || random.nextBoolean() ? file() : table(depth - 1);
        List<Row> rows = start.rows();
        List<String> steps = new ArrayList<>();
        for (int i = random.nextInt(2) + (depth + 1) / 2 + depth / 2; i > 0; i--) {
            Step step = depth > 0 && rows.size() < 40 && random.nextInt(3) > 0
                    ? combine(rows, table(random.nextInt(depth)))
                    : alone(rows);
            steps.add(step.yaml());
            rows = step.rows();
        }
        return add("from: " + start.name() + ", steps: [" + String.join(", ", steps) + "]", rows);
    }

    /** The names of the files are in no order. The first row gives g its type. */
    private Table file() {
        List<Row> rows = IntStream.range(0, 3 + random.nextInt(6))
                .mapToObj(i -> new Row(i > 0 && random.nextInt(6) == 0 ? null : random.nextInt(5), random.nextInt(50)))
                .toList();
        String name = "f" + random.nextInt(10) + "_" + tables.size() + ".csv";
        project.file(name, rows.stream().map(Row::csv).collect(joining("\n", "g,x\n", "\n")));
        return add("read: " + name, rows);
    }

    private Table add(String yaml, List<Row> rows) {
        Table table = new Table("t" + tables.size(), rows);
        tables.add("  " + table.name() + ": {" + yaml + "}\n");
        return table;
    }

    private Step alone(List<Row> rows) {
        return switch (random.nextInt(8)) {
            case 0 ->
                new Step(
                        "arrange: g desc",
                        rows.stream()
                                .sorted(comparing(Row::g, nullsLast(reverseOrder())))
                                .toList());
            case 1 ->
                new Step(
                        "arrange: x % 3",
                        rows.stream().sorted(comparing(row -> row.x() % 3)).toList());
            case 2 ->
                new Step("group_by: g, summarise: {x: last(x)}, select: [x, g], select: [g, x]", lastOfEach(rows));
            case 3 ->
                new Step(
                        "mutate: {g: x % 4}",
                        rows.stream().map(row -> new Row(row.x() % 4, row.x())).toList());
            case 4 -> new Step("slice: 7", rows.stream().limit(7).toList());
            case 5 -> {
                Set<String> seen = new HashSet<>();
                yield new Step(
                        "distinct: g",
                        rows.stream().filter(row -> seen.add("" + row.g())).toList());
            }
            case 6 ->
                new Step(
                        "mutate: {y: x // 2}, pivot_longer: {columns: [x, y], values_to: x}, drop: name",
                        rows.stream()
                                .flatMap(row -> Stream.of(row, new Row(row.g(), row.x() / 2)))
                                .toList());
            default ->
                new Step(
                        "mutate: {x: x + n()}",
                        rows.stream()
                                .map(row -> new Row(row.g(), row.x() + rows.size()))
                                .toList());
        };
    }

    private static List<Row> lastOfEach(List<Row> rows) {
        List<Row> last = new ArrayList<>();
        for (Row row : rows) {
            last.removeIf(earlier -> Objects.equals(earlier.g(), row.g()));
            last.add(row);
        }
        last.sort(comparing(Row::g, nullsLast(naturalOrder())));
        return last;
    }

    private Step combine(List<Row> rows, Table other) {
        List<Row> both = Stream.concat(rows.stream(), other.rows().stream()).toList();
        String how = List.of("union_all", "union_all", "union", "left", "inner", "right", "full", "cross", "semi")
                .get(random.nextInt(9));
        if (how.startsWith("union")) {
            return new Step(
                    how + ": " + other.name(),
                    how.equals("union") ? both.stream().distinct().toList() : both);
        }
        String theirs = "x_" + other.name();
        boolean hasCondition = random.nextInt(3) == 0;
        String match = how.equals("cross") ? "" : ", by: g" + (hasCondition ? ", on: x <= " + theirs + " + 20" : "");
        BiPredicate<Row, Row> matches = (left, right) -> how.equals("cross")
                || (left.g() != null && left.g().equals(right.g()) && (!hasCondition || left.x() <= right.x() + 20));
        String join = "join: {with: " + other.name() + ", how: " + how + match + "}";
        if (how.equals("semi")) {
            return new Step(
                    join,
                    rows.stream()
                            .filter(left -> other.rows().stream().anyMatch(right -> matches.test(left, right)))
                            .toList());
        }
        return new Step(
                join + ", mutate: {x: '(7 * coalesce(x, 1) + coalesce(" + theirs + ", 2)) % 101'}, select: [g, x]",
                joined(how, rows, other.rows(), matches));
    }

    private static List<Row> joined(String how, List<Row> lefts, List<Row> rights, BiPredicate<Row, Row> matches) {
        List<Row> rows = new ArrayList<>();
        for (Row left : lefts) {
            List<Row> found =
                    rights.stream().filter(right -> matches.test(left, right)).toList();
            found.forEach(right -> rows.add(new Row(left.g(), (7 * left.x() + right.x()) % 101)));
            if (found.isEmpty() && how.matches("left|full")) {
                rows.add(new Row(left.g(), (7 * left.x() + 2) % 101));
            }
        }
        for (Row right : rights) {
            if (how.matches("right|full") && lefts.stream().noneMatch(left -> matches.test(left, right))) {
                rows.add(new Row(right.g(), (7 + right.x()) % 101));
            }
        }
        return rows;
    }
}
