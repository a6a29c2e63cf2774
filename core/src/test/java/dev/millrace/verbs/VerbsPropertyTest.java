package dev.millrace.verbs;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.testing.Project;
import dev.millrace.testing.ProjectTest;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Random chains of verbs, against the same chain as one query in a DuckDB of its own. */
public class VerbsPropertyTest extends ProjectTest {
    /** Every link takes and gives the columns id, g and x, in which id is unique and in source order. */
    private record Link(String steps, String sql) {}

    private static final List<Link> LINKS = List.of(
            new Link("{filter: x % 3 <> 0 or x is null}", "FROM % WHERE x % 3 <> 0 OR x IS NULL"),
            new Link("{mutate: {g: (g + id) % 4}}", "SELECT id, (g + id) % 4 AS g, x FROM %"),
            new Link(
                    "{group_by: [g]}, {mutate: {x: sum(x) - x}}, ungroup",
                    "SELECT id, g, sum(x) OVER (PARTITION BY g) - x AS x FROM %"),
            new Link("{filter: x >= median(x)}", "FROM % QUALIFY x >= median(x) OVER ()"),
            new Link(
                    "{group_by: [g]}, {mutate: {x: row_number() over (order by x)}}, ungroup",
                    "SELECT id, g, row_number() OVER (PARTITION BY g ORDER BY x, id) AS x FROM %"),
            new Link(
                    "{mutate: {x: lag(x) over (partition by g)}}",
                    "SELECT id, g, lag(x) OVER (PARTITION BY g ORDER BY id) AS x FROM %"),
            new Link(
                    "{mutate: {h: id % 3}}, {group_by: [g, h]}, {summarise: {id: min(id), x: sum(x)}}, {select: [id, g, x]}",
                    "SELECT min(id) AS id, g, sum(x) AS x FROM % GROUP BY g, id % 3"),
            new Link(
                    "{group_by: [x]}, {summarise: {id: first(id), g: count(distinct g)}}, {select: [id, g, x]}",
                    "SELECT min(id) AS id, count(DISTINCT g) AS g, x FROM % GROUP BY x"),
            new Link(
                    "{join: {with: other, by: {x: k}}}, {mutate: {g: v}}, {drop: [v]}",
                    "SELECT id, v AS g, x FROM % LEFT JOIN 'other.csv' ON x = k"),
            new Link(
                    "{join: {with: other, by: {g: k}, how: inner}}, {mutate: {x: x + v}}, {drop: [v]}",
                    "SELECT id, g, x + v AS x FROM % JOIN 'other.csv' ON g = k"));

    static LongStream seeds() {
        return LongStream.range(0, Long.getLong("seeds", 12));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void anyChainGivesDuckDbsRowsInTheArrangedOrder(long seed) {
        Random random = new Random(new SplittableRandom(seed).nextLong());
        Function<Integer, String> cell = bound -> random.nextInt(8) == 0 ? "" : Integer.toString(random.nextInt(bound));
        project.file(
                        "data.csv",
                        "id,g,x\n"
                                + IntStream.range(0, 40)
                                        .mapToObj(id -> id + "," + cell.apply(5) + "," + cell.apply(15) + "\n")
                                        .collect(joining()))
                .file(
                        "other.csv",
                        "k,v\n"
                                + IntStream.range(1, 14)
                                        .mapToObj(k -> k + "," + random.nextInt(5) + "\n")
                                        .collect(joining()));
        List<Link> chain = random.ints(4, 0, LINKS.size()).mapToObj(LINKS::get).toList();
        project.pipeline(
                "tables:\n  other: {read: other.csv}\n  result:\n    read: data.csv\n    write: out/result.csv\n    steps: ["
                        + chain.stream().map(Link::steps).collect(joining(", ")) + ", {arrange: [x desc, g]}]");
        String query = "FROM 'data.csv'";
        for (Link link : chain) {
            query = link.sql().replace("FROM %", "FROM (" + query + ")");
        }
        List<String> expected =
                project.text("SELECT format('{},{},{}', id, coalesce(g::TEXT, ''), coalesce(x::TEXT, '')) FROM ("
                        + query + ") ORDER BY x DESC NULLS LAST, g NULLS LAST, id");

        for (long blockRows : new long[] {Project.DEFAULT, 2 + random.nextInt(8)}) {
            project.run(blockRows);
            assertThat(project.lines("out/result.csv").stream().skip(1))
                    .as("%s", chain)
                    .containsExactlyElementsOf(expected);
        }
    }
}
