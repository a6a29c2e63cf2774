package dev.millrace.internal.step.verbs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.testing.ProjectTest;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Steps that move rows leave behind the columns that nothing uses later. */
public class UnusedColumnsTest extends ProjectTest {
    private static final String JOIN = "join: {with: other, by: k, how: %s}";

    @BeforeEach
    void makeTables() {
        project.parquet(
                "data.parquet",
                "SELECT i % 7 AS k, 'mine ' || (i * 5) % 12 AS note, i % 3 AS x, (i * 7) % 4 AS y FROM range(12) t(i)");
        project.parquet(
                "other.parquet", "SELECT 2 + i % 6 AS k, 'theirs ' || 9 - i AS remark, i % 2 AS z FROM range(9) t(i)");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "join: {with: other, by: k, how: full};select: [x, z]",
                "join: {with: other, by: k, how: anti};count: [x]",
                "join: {with: other, by: k, how: inner};rename: {w: z};filter: w > 0;group_by: [x];summarise: {s: sum(y)}",
                "group_by: [k];mutate: {before: lag(x) over (), share: x / sum(x)};drop: [note]"
            })
    void noBlockHoldsThem(String steps) {
        List<String> all = List.of(steps.split(";"));
        pipeline(all, List.of());
        project.run(2);
        assertThat(blocksWithText()).isEmpty();

        pipeline(all.subList(0, all.size() - 1), all.subList(all.size() - 1, all.size()));
        project.run(2);
        assertThat(blocksWithText())
                .as("with the last step in a table of its own")
                .isNotEmpty();
    }

    /** The order has the names of files. It would be moved by the join of the first table, and by that of the table which that reads. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "group_by: x, summarise: {s: sum(y)}",
                "mutate: {t: 'to_timestamp(y)'}, features: latest, label: {feature: latest, lookahead: 1s}",
                "mutate: {t: 'to_timestamp(y)'}, features: ofJoined",
                "union_all: first, pivot_longer: {columns: [x, y]}, fit: {model: lm, formula: value ~ 1}"
            })
    void noBlockHoldsAnOrderThatNothingUses(String steps) {
        String pipeline = """
                tables:
                  events: {read: other.parquet, time: t, key: k, steps: [mutate: {t: 'to_timestamp(z)'}]}
                  data: {read: data.parquet}
                  other: {read: other.parquet, steps: [join: {with: data, by: k, how: full}, select: [k, z]]}
                  joined: {from: other, time: t, key: k, steps: [mutate: {t: 'to_timestamp(0)'}]}
                  first: {from: data, time: t, key: k, steps: [join: {with: other, how: full}]}
                  result: {from: first, write: out/result.csv, steps: [%s]}
                features:
                  latest: {from: events, value: max(z)}
                  ofJoined: {from: joined, value: sum(z)}
                """;
        String named =
                "SELECT DISTINCT file_name FROM parquet_metadata('.millrace/*/blocks/*.parquet') WHERE stats_min_value LIKE '%.parquet'";
        project.pipeline(pipeline.formatted(steps)).run(4);
        assertThat(project.text(named)).isEmpty();

        project.pipeline(pipeline.formatted("slice: 1, " + steps)).run(4);
        assertThat(project.text(named)).as("after a step that uses the order").isNotEmpty();
    }

    private List<String> blocksWithText() {
        return project.text(
                "SELECT DISTINCT file_name FROM parquet_metadata('.millrace/*/blocks/*.parquet') WHERE stats_min_value SIMILAR TO '(mine|theirs) .*'");
    }

    @Test
    void aColumnThatOnlyBreaksTiesIsUsed() {
        // A full join with a database leaves rows in the order of their values: for k = 2, 'mine 10' (y = 2) comes
        // before
        // 'mine 9' (y = 3).
        pipeline(
                List.of(
                        "join: {with: unordered, by: k, how: full}",
                        JOIN.formatted("inner"),
                        "filter: k = 2",
                        "summarise: {y: first(y), z: first(z)}"),
                List.of());
        project.gives("y,z\n2,0");
    }

    @ParameterizedTest
    @ValueSource(strings = {"x - avg(x)", "sum(x) over (partition by note)"})
    void aSortKeyIsUsedWhileALaterOneMovesTheRows(String key) {
        pipeline(List.of("arrange: [k desc, '" + key + "']", "slice: 4", "select: [k, x]"), List.of());
        project.givesInOrder("k,x\n6,0\n5,2\n4,1\n4,2");
    }

    /** A table keeps all its own columns, so the same steps cut into two tables are the general case. */
    @Test
    void randomStepsGiveWhatTheyDoWithEveryColumn() {
        List<String> moving = List.of(
                JOIN.formatted("left"),
                JOIN.formatted("full"),
                JOIN.formatted("semi"),
                "mutate: {x: \"lag(y) over (partition by k)\"}",
                "mutate: {y: x - min(y)}",
                "mutate: {x: \"count(*) over ()\"}");
        List<String> between = List.of(
                "rename: {x: y, y: x}",
                "filter: x < 2 or y > 1",
                "mutate: {y: length(note)}",
                "arrange: [note desc]",
                "slice: 5",
                "distinct: [k]",
                "select: [y, x, k, note]",
                "mutate: {x: \"row_number() over (partition by y)\"}");
        List<String> last = List.of(
                "select: [x]",
                "count: [y]",
                "summarise: {n: count(*)}",
                "summarise: {x: first(x), y: sum(y)}",
                "drop: [x]");
        for (int seed = 0; seed < Integer.getInteger("seeds", 16); seed++) {
            Random random = new Random(seed * 7919L);
            List<String> steps = new ArrayList<>();
            for (List<String> choices : List.of(moving, between, between)) {
                steps.add(choices.get(random.nextInt(choices.size())));
            }
            String end = last.get(seed % last.size());
            pipeline(steps, List.of(end));
            project.run();
            List<String> expected = project.lines("out/result.csv");
            steps.add(end);
            pipeline(steps, List.of());
            project.run(seed % 2 == 0 ? 4 : 100);
            assertThat(project.lines("out/result.csv")).as("%s", steps).containsExactlyInAnyOrderElementsOf(expected);
        }
    }

    private void pipeline(List<String> first, List<String> second) {
        project.pipeline("tables:\n  other: {read: other.parquet}\n"
                + "  unordered: {read: {jdbc: 'jdbc:sqlite::memory:', query: SELECT 2 AS k}}\n"
                + "  first:\n    read: data.parquet\n" + steps(first)
                + "  result:\n    from: first\n    write: out/result.csv\n" + steps(second));
    }

    private static String steps(List<String> steps) {
        return steps.isEmpty()
                ? ""
                : steps.stream().collect(Collectors.joining("\n      - ", "    steps:\n      - ", "\n"));
    }
}
