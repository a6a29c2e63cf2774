package dev.millrace.internal.step.features;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.testing.Project;
import dev.millrace.testing.ProjectTest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

public class FeaturesTest extends ProjectTest {
    private static final String TABLES = """
            tables:
              events: {read: events.csv, time: t, key: k}
              result:
                read: asks.csv
                time: t
                write: out/result.csv
                steps:
            """;

    private Project asking(String steps, String features) {
        return project.pipeline(TABLES + steps.indent(6) + "features:\n" + features.indent(2));
    }

    @Test
    void derivedFeaturesAndListsOfWindows() {
        project.file("events.csv", "k,t,x\na,2024-01-01 00:00,1\na,2024-01-01 00:59,2\nb,2024-01-01 00:30,4\n")
                .file("asks.csv", "k,t\na,2024-01-01 01:00\n,2024-01-01 01:00\na,\n");
        asking("- features: [total, best, twice]\n- drop: [t]", """
                total: {from: events, value: sum(x), window: [1m, 1h]}
                everyone: {from: events, value: sum(x), by: []}
                best: {value: "coalesce(total_1h, everyone)"}
                twice: {value: "2 * coalesce(best, 0)"}
                """)
                .gives("k,total_1m,total_1h,best,twice\na,2,3,3,6\n,,,7,14\na,,,,");
    }

    @Test
    void anEventWithADateIsVisibleOnlyOnceItsDayIsOverInTheZone() {
        project.file("events.csv", "k,t,x\na,2024-03-09,1\na,2024-03-10,2\n")
                .file("asks.csv", "id,k,t\n1,a,2024-03-10 23:59:59\n2,a,2024-03-11 00:00\n3,a,2024-03-09 12:00\n")
                .pipeline("timezone: America/New_York\n" + TABLES
                        + "      - features: [latest]\n      - select: [id, latest]\n"
                        + "features: {latest: {from: events, value: x, inclusive: true}}")
                .gives("id,latest\n1,1\n2,2\n3,");
    }

    @Test
    void valuesKeepTheirTypes() {
        project.file("events.csv", """
                        k,t,day,ok,big
                        a,2024-01-01T00:00:00.000000001Z,2020-05-06,true,99999999999999999999
                        a,2024-01-01T00:00:00.000000002Z,2019-01-01,false,100000000000000000000
                        """).file("asks.csv", "k,t\na,2024-01-02\nb,2024-01-02\n");
        asking("- features: [seen, earliest, passed, passes, most, parts]\n- drop: [t]", """
                seen: {from: events, value: max(t)}
                earliest: {from: events, value: min(day)}
                passed: {from: events, value: ok}
                passes: {from: events, value: sum(ok)}
                most: {from: events, value: max(big)}
                parts: {from: events, value: "last([k, day::text])[2]"}
                """)
                .gives("""
                k,seen,earliest,passed,passes,most,parts
                a,2024-01-01T00:00:00.000000002Z,2019-01-01,false,1,100000000000000000000,2019-01-01
                b,,,,0,,
                """);
    }

    @Test
    void keysMayBeSeveralOfOtherNamesAndOtherTypes() {
        project.file(
                        "events.csv",
                        "k,shop,t,x\na,1.0,2024-01-01 00:00,1\na,2.5,2024-01-01 00:00,2\nb,1.0,2024-01-01 00:00,4\n")
                .file("asks.csv", "who,shop,t\na,1,2024-01-02\nb,2,2024-01-02\n");
        asking("- features: [total]\n- drop: [t]", "total: {from: events, by: {who: k, shop: shop}, value: sum(x)}")
                .gives("who,shop,total\na,1,1\nb,2,0");
    }

    @Test
    void aConditionGuardsTheValue() {
        project.file("events.csv", "k,t,x\na,2024-01-01 00:00,7\na,2024-01-01 00:01,oops\n")
                .file("asks.csv", "k,t\na,2024-01-02\n");
        asking("- features: [total, good]\n- select: [total, good]", """
                total: {from: events, value: sum(x::integer), where: x <> 'oops'}
                good: {from: events, value: count(*) filter (where x <> 'oops') / count(*)}
                """).gives("total,good\n7,0.5");
    }

    @Test
    void aLabelIsKnownUpToTheDeclaredEndOfEveryTableUnderIt() {
        project.file("events.csv", "k,t,x\na,2024-01-01 00:00,1\n")
                .file("asks.csv", "id,k,t\n1,a,2024-01-04\n2,a,2024-01-05\n3,a,2024-01-06\n")
                .pipeline("""
                        tables:
                          short: {read: events.csv, time: t, key: k, until: 2024-01-06}
                          long: {from: short, until: 2025-01-01}
                          result:
                            read: asks.csv
                            time: t
                            steps: [{label: {feature: both, lookahead: 1d}}, {select: [id, label]}]
                            write: out/result.csv
                        features:
                          one: {from: short, value: x}
                          other: {from: long, value: x}
                          both: {value: one + other}
                        """)
                .gives("id,label\n1,2\n2,2");
    }

    @Test
    void rowsMadeByAJoinAskAndBreakTiesByTheirOrder() {
        project.file("events.csv", "k,t,x\na,2024-01-01 00:00,9\na,2024-01-01 00:00,3\nb,2024-01-01 00:00,5\n")
                .file("keys.csv", "k,n\na,1\nb,2\nb,3\n")
                .pipeline("""
                        tables:
                          keys: {read: keys.csv}
                          joined: {read: events.csv, time: t, key: k, steps: [{join: {with: keys}}]}
                          result: {from: joined, steps: [{features: [latest]}, {drop: [t]}], write: out/result.csv}
                        features:
                          latest: {from: joined, value: x * 10 + n, inclusive: true}
                        """)
                .gives("k,x,n,latest\na,9,1,31\na,3,1,31\nb,5,2,53\nb,5,3,53");
    }

    /** Under an aggregate, DuckDB is free to reorder whatever does not say that its order matters. */
    @Test
    void answersStayWithTheirRowsInsideAnAggregate() {
        project.parquet("events.parquet", "SELECT i, make_timestamp(i * 1000000) AS t FROM range(60) r(i)")
                .parquet("asks.parquet", "SELECT i, make_timestamp(i * 1000000) AS t FROM range(0, 60, 7) r(i)")
                .pipeline("""
                        tables:
                          events: {read: events.parquet, time: t}
                          copy: {from: events}
                          result:
                            read: asks.parquet
                            time: t
                            steps: [{features: [now, n]}, {summarise: {right: 'count_if(now = i and n = least(i, 2))'}}]
                            write: out/result.csv
                        features:
                          now: {from: events, value: i, window: 1s, inclusive: true}
                          n: {from: copy, value: count(*), window: 2s}
                        """)
                .gives("right\n9");
    }

    @Test
    void aGridStartsAfterEachKeysFirstEventAndEndsAtTheLastEvent() {
        project.file(
                        "data.csv",
                        "k,t\na,1970-01-01 00:00:10\nb,1970-01-01 00:00:25\n,1970-01-01 00:00:01\na,1970-01-01 00:00:40\n")
                .pipeline(
                        "tables: {result: {read: data.csv, time: t, key: k, steps: [{grid: {every: 10s}}], write: out/result.csv}}")
                .gives("""
                        k,t
                        a,1970-01-01T00:00:20Z
                        a,1970-01-01T00:00:30Z
                        a,1970-01-01T00:00:40Z
                        b,1970-01-01T00:00:30Z
                        b,1970-01-01T00:00:40Z
                        """);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "1d, from: 2024-03-30, to: 2024-04-02 | 2024-03-30T00:00:00+00:00 2024-03-31T00:00:00+00:00 2024-04-01T00:00:00+01:00",
                "1w, from: 2024-03-20, to: 2024-04-02 | 2024-03-25T00:00:00+00:00 2024-04-01T00:00:00+01:00",
                "3mo | 2024-01-01T00:00:00+00:00 2024-04-01T00:00:00+01:00",
                "1y | 2024-01-01T00:00:00+00:00"
            })
    void aGridFollowsTheCalendarOfTheZone(String grid, String instants) {
        project.file("data.csv", "t\n2023-12-25 10:00\n2024-05-01 10:00\n")
                .pipeline("timezone: Europe/London\ntables: {result: {read: data.csv, time: t, steps: [{grid: {every: "
                        + grid + "}}], write: out/result.csv}}")
                .gives("t\n" + instants.replace(' ', '\n'));
    }

    @Test
    void aGridGoesByTheGroupsInForceAndFollowsARenamedTime() {
        project.file("data.csv", "k,t\na,1970-01-01 00:00:10\nb,1970-01-01 00:00:25\na,1970-01-01 00:00:40\n")
                .pipeline("tables: {result: {read: data.csv, time: t, write: out/result.csv,"
                        + " steps: [{rename: {at: t}}, {group_by: k}, {grid: {every: 10s}}, count]}}")
                .gives("k,n\na,3\nb,2");
    }

    @Test
    void aGridOfBillionsIsRefusedAtOnce() {
        project.file("data.csv", "t\n1990-01-01 00:00\n2024-01-01 00:00\n")
                .pipeline(
                        "tables: {result: {read: data.csv, time: t, steps: [{grid: {every: 1ms}}], write: out/result.csv}}");

        assertThat(project.failure()).contains("pipeline.yaml:1:67", "1,072,915,200,000 rows", "longer period");
    }

    @Test
    void anEventWithNoTimeOrAnImpossibleOneIsNamed() {
        project.file("asks.csv", "k,t\na,2024-01-02\n").file("events.csv", "k,t,x\na,2024-01-01 00:00,1\na,,2\n");
        asking("- features: [latest]", "latest: {from: events, value: x}");
        assertThat(project.failure()).contains("'events' has no time", "events.csv, row 2", "is not null");

        project.file("events.csv", "k,t,x\na,2024-01-01 00:00,1\na,9999-12-31 00:00,2\n");
        assertThat(project.failure()).contains("events.csv, row 2", "9999-12-31", "between the years");

        project.pipeline(String.join("\n", project.lines("pipeline.yaml"))
                        .replace("key: k}", "key: k, steps: [{filter: year(t) < 2100}]}"))
                .gives("k,t,latest\na,2024-01-02,1");
    }

    /** The driver's own way of pulling chunks would end quietly at the error, with most of the rows. */
    @Test
    void anExpressionThatFailsFarIntoAPulledQueryFailsTheRunAndCommitsNothing() throws IOException {
        project.parquet(
                        "events.parquet",
                        "SELECT make_timestamp(i * 1000000) AS t, if(i = 399990, 'oops', '1') AS code FROM range(400000) r(i)")
                .pipeline("""
                        tables:
                          events: {read: events.parquet, time: t}
                          result: {from: events, steps: [{features: [total]}], write: out/result.csv}
                        features:
                          total: {from: events, value: sum(code::integer), window: 1m}
                        """);

        assertThat(project.failure())
                .contains(
                        "pipeline.yaml:5:32",
                        "sum(code::integer)",
                        "events.parquet, row 399991",
                        "code = 'oops'",
                        "try_cast");
        assertThat(project.plan()).anySatisfy(stage -> {
            assertThat(stage.name()).endsWith("windows");
            assertThat(stage.tasks()).isPositive();
            assertThat(stage.cached()).isZero();
        });
        try (Stream<Path> files = Files.walk(project.path(".millrace"))) {
            assertThat(files.map(Path::toString)).noneMatch(name -> name.endsWith(".parquet"));
        }
    }

    /** Large enough for many buckets and row groups, and for time ranges to come from the footer. */
    @ParameterizedTest
    @CsvSource({"1000, i", "1000, hash(i)", "1, i", "200000, i"})
    void manyRowsAgreeWithDuckDbsOwnWindows(int keys, String order) {
        project.parquet(
                        "events.parquet",
                        "SELECT 'k' || hash(i) % " + keys + " AS k, make_timestamp(i * 1000000) AS t,"
                                + " if(i % 11 = 0, NULL, (hash(i, 1) % 1000)::BIGINT) AS x FROM range(400000) r(i) ORDER BY "
                                + order)
                .pipeline("""
                        tables:
                          events: {read: events.parquet, time: t, key: k}
                          result: {from: events, steps: [{features: [total, high, ever]}], write: out/result.parquet}
                        features:
                          total: {from: events, value: sum(x), window: 1h}
                          high: {from: events, value: max(x), window: 2d}
                          ever: {from: events, value: count(x)}
                        """);
        String before = " PRECEDING AND INTERVAL 1 SECOND PRECEDING)";
        project.parquet(
                "expected.parquet",
                "SELECT *, coalesce(sum(x) OVER (w RANGE BETWEEN INTERVAL 1 HOUR" + before + ", 0)::BIGINT,"
                        + " max(x) OVER (w RANGE BETWEEN INTERVAL 2 DAY" + before
                        + ", count(x) OVER (w RANGE BETWEEN UNBOUNDED" + before
                        + " FROM 'events.parquet' WINDOW w AS (PARTITION BY k ORDER BY t)");

        for (long blockRows : new long[] {Project.DEFAULT, 30_000}) {
            assertThat(project.run(blockRows).targets().get(0).rows()).isEqualTo(400_000);
            assertThat(project.text("FROM 'expected.parquet' EXCEPT ALL FROM 'out/result.parquet' LIMIT 3"))
                    .isEmpty();
        }
    }
}
