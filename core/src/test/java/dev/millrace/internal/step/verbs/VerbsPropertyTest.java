package dev.millrace.internal.step.verbs;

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
    /** Every link takes and gives the columns id, g and x, in which id is unique and in the order of the rows. */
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
                    "{mutate: {h: id % 3}}, {group_by: [g, h]}, {summarise: {id: min(id), x: sum(x)}}, {select: [id, g, x]}, {arrange: id}",
                    "SELECT min(id) AS id, g, sum(x) AS x FROM % GROUP BY g, id % 3"),
            new Link(
                    "{group_by: [x]}, {summarise: {id: first(id), g: count(distinct g)}}, {select: [id, g, x]}, {arrange: id}",
                    "SELECT min(id) AS id, count(DISTINCT g) AS g, x FROM % GROUP BY x"),
            new Link(
                    "{join: {with: other, by: {x: k}}}, {mutate: {g: v}}, {drop: [v]}",
                    "SELECT id, v AS g, x FROM % LEFT JOIN 'other.csv' ON x = k"),
            new Link(
                    "{join: {with: other, by: {g: k}, how: inner}}, {mutate: {x: x + v}}, {drop: [v]}",
                    "SELECT id, g, x + v AS x FROM % JOIN 'other.csv' ON g = k"),
            new Link(
                    "{join: {with: many, by: {x: k}, how: full}}, {mutate: {id: 'coalesce(id, 999999) * 13 + coalesce(j, 12)'}}, {drop: [j]}, {arrange: id}",
                    "SELECT coalesce(id, 999999) * 13 + coalesce(j, 12) AS id, g, coalesce(x, k) AS x FROM % FULL JOIN 'many.csv' ON x = k"),
            new Link(
                    "{join: {with: many, by: {x: k}, how: right}}, {mutate: {id: 'coalesce(id, 999999) * 13 + j'}}, {drop: [j]}, {arrange: id}",
                    "SELECT coalesce(id, 999999) * 13 + j AS id, g, k AS x FROM % RIGHT JOIN 'many.csv' ON x = k"),
            new Link(
                    "{join: {with: many, by: {g: k}, on: x > j, how: left}}, {mutate: {id: 'id * 13 + coalesce(j, 12)'}}, {drop: [j]}",
                    "SELECT id * 13 + coalesce(j, 12) AS id, g, x FROM % LEFT JOIN 'many.csv' ON g = k AND x > j"),
            new Link(
                    "{join: {with: many, on: x between k and k + 1, how: full}}, {mutate: {id: 'coalesce(id, 999999) * 13 + coalesce(j, 12)'}}, {drop: [j, k]}, {arrange: id}",
                    "SELECT coalesce(id, 999999) * 13 + coalesce(j, 12) AS id, g, x FROM % FULL JOIN 'many.csv' ON x BETWEEN k AND k + 1"),
            new Link(
                    "{join: {with: many, on: x + g = k or x = j + 9, how: anti}}",
                    "FROM % WHERE NOT EXISTS (FROM 'many.csv' WHERE x + g = k OR x = j + 9)"),
            new Link(
                    "{join: {with: other, how: cross}}, {filter: k < 3}, {mutate: {id: id * 3 + k, g: v}}, {drop: [k, v]}",
                    "SELECT id * 3 + k AS id, v AS g, x FROM % CROSS JOIN 'other.csv' WHERE k < 3"),
            new Link("{join: {with: many, by: {x: k}, how: semi}}", "FROM % WHERE x IN (SELECT k FROM 'many.csv')"),
            new Link(
                    "{join: {with: many, by: {g: k}, how: anti}}",
                    "FROM % WHERE NOT EXISTS (FROM 'many.csv' WHERE g = k)"),
            new Link(
                    "{group_by: [g]}, {slice: 4}, ungroup",
                    "FROM % QUALIFY row_number() OVER (PARTITION BY g ORDER BY id) <= 4"),
            new Link("{slice: 25}", "FROM % ORDER BY id LIMIT 25"),
            new Link("{distinct: [g, x]}", "FROM % QUALIFY id = min(id) OVER (PARTITION BY g, x)"),
            new Link(
                    "{union_all: some}, {group_by: [id]}, {summarise: {g: count(*), x: sum(x)}}",
                    "SELECT id, count(*) AS g, sum(x) AS x FROM (FROM % UNION ALL BY NAME FROM 'some.csv') GROUP BY id"),
            new Link(
                    "{union: some}, {group_by: [id]}, {summarise: {g: count(*), x: sum(x)}}",
                    "SELECT id, count(*) AS g, sum(x) AS x FROM (FROM % UNION BY NAME FROM 'some.csv') GROUP BY id"),
            new Link("{intersect: some}", "FROM % INTERSECT SELECT id, g, x FROM 'some.csv'"),
            new Link("{setdiff: some}", "FROM % EXCEPT SELECT id, g, x FROM 'some.csv'"));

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
        project.file(
                "many.csv",
                "k,j\n"
                        + IntStream.range(0, 12)
                                .mapToObj(j -> cell.apply(20) + "," + j + "\n")
                                .collect(joining()));
        project.sql("COPY (SELECT x, g, id FROM 'data.csv', range(2) WHERE id % 3 > 0) TO '" + project.path("some.csv")
                + "'");
        List<Link> chain = random.ints(5, 0, LINKS.size()).mapToObj(LINKS::get).toList();
        project.pipeline(
                "tables:\n  other: {read: other.csv}\n  many: {read: many.csv}\n  some: {read: some.csv}\n  result:\n    read: data.csv\n    write: out/result.csv\n    steps: ["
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
