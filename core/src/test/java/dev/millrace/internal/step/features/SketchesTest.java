package dev.millrace.internal.step.features;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.testing.Project;
import dev.millrace.testing.ProjectTest;
import java.util.List;
import org.junit.jupiter.api.Test;

public class SketchesTest extends ProjectTest {
    /** The key 0 has few different values, and the key 1 too many to count exactly. A third of the events are late. */
    private void events() {
        project.parquet("events.parquet", """
                SELECT i % 2 AS k, TIMESTAMP '2024-01-01' + to_seconds(i) AS t, t + to_seconds(if(i % 3 = 0, i % 500, 0)) AS known,
                    CASE WHEN i % 50 > 0 THEN 'u' || (i * 7919) % if(k = 0, 900, 30011) END AS who,
                    nullif(exp((i * i % 1013) / 100) * if(i % 7 = 0, -1, 1), 1) AS x
                FROM range(40000) r(i)
                """);
    }

    private List<String> result() {
        return project.text("FROM 'out/result.parquet' ORDER BY ALL");
    }

    @Test
    void windowsKeepTheStatedErrorAndGiveTheSameValueFromSummaries() {
        events();
        project.parquet("asks.parquet", """
                SELECT i % 3 AS k, TIMESTAMP '2024-01-01' + to_seconds(39000 + 11 * i) AS t FROM range(90) r(i)
                """).pipeline("""
                tables:
                  events: {read: events.parquet, time: t, key: k, known_at: known}
                  result: {read: asks.parquet, time: t, steps: [{features: [people, high]}], write: out/result.parquet}
                features:
                  people: {from: events, value: approx_count_distinct(who), window: 9h}
                  high: {from: events, value: "approx_quantile(x, 0.9) filter (where who < 'u7')"}
                """);
        project.run(Project.DEFAULT);
        List<String> whole = result();

        assertThat(project.text("""
                SELECT count_if(abs(people - exact_people) > if(exact_people <= 1024, 0, 0.02 * exact_people)) <= 1,
                    count_if(abs(high - exact_high) > 0.002 * exact_high), count(high), max(people) > 10000
                FROM (SELECT people, high, count(DISTINCT who) FILTER (e.t >= r.t - INTERVAL 9 HOUR) AS exact_people,
                        quantile_cont(x, 0.9) FILTER (who < 'u7') AS exact_high
                    FROM 'out/result.parquet' r LEFT JOIN 'events.parquet' e ON e.k = r.k AND e.known < r.t
                    GROUP BY r.t, people, high)
                """)).isEqualTo(project.text("SELECT true, 0, 60, true"));
        for (long blockRows : new long[] {4096, 1500}) {
            assertThat(project.tasksRun(blockRows).keySet()).anyMatch(stage -> stage.contains("summaries"));
            assertThat(result()).isEqualTo(whole);
        }
    }

    @Test
    void summariseGivesWhatAFeatureDoesAtAnyBlockSize() {
        events();
        project.parquet("odd.parquet", """
                SELECT k::BIGINT AS k, TIMESTAMP '2024-01-01' AS t, t AS known, NULL::VARCHAR AS who, x::DOUBLE AS x
                FROM (VALUES (2, NULL), (3, 'nan'), (3, '-inf'), (3, '0'), (4, 'inf'), (4, 'inf'), (5, '-0.0'), (5, '-3'),
                    (6, '1.7976931348623157e308')) v(k, x)
                """);
        List<String> values = List.of(
                "approx_count_distinct(who) filter (where k <> 1)",
                "approx_count_distinct(minute(t)) filter (where x > 2)",
                "approx_count_distinct([x, k])",
                "approx_quantile(x, 0.37)",
                "approx_quantile(x, 1) filter (where x <> 0)");
        StringBuilder features = new StringBuilder();
        StringBuilder summaries = new StringBuilder();
        for (int i = 0; i < values.size(); i++) {
            features.append("  f%d: {from: events, value: '%s'}\n".formatted(i, values.get(i)));
            summaries.append("f%d: '%s', ".formatted(i, values.get(i)));
        }
        project.parquet("asks.parquet", "SELECT range AS k, TIMESTAMP '2025-01-01' AS t FROM range(7)")
                .pipeline("""
                tables:
                  events: {read: [events.parquet, odd.parquet], time: t, key: k}
                  asked: {read: asks.parquet, time: t, steps: [{features: [f0, f1, f2, f3, f4]}], write: out/asked.parquet}
                  result: {from: events, steps: [{group_by: k}, {summarise: {%s}}], write: out/result.parquet}
                features:
                """.formatted(summaries) + features);

        for (long blockRows : new long[] {Project.DEFAULT, 2048}) {
            project.run(blockRows);
            assertThat(result()).isEqualTo(project.text("SELECT * EXCLUDE (t) FROM 'out/asked.parquet' ORDER BY ALL"));
        }
    }

    @Test
    void summariseCountsExactlyWhereAFeatureWouldEstimate() {
        project.parquet("events.parquet", "SELECT 'u' || i % 5003 AS who FROM range(12000) r(i)")
                .pipeline("""
                tables:
                  result: {read: events.parquet, steps: [summarise: {n: approx_count_distinct(who)}], write: out/result.parquet}
                """);

        for (long blockRows : new long[] {Project.DEFAULT, 1000}) {
            project.run(blockRows);
            assertThat(result()).containsExactly("5003");
        }
    }

    /** The first three have values to which DuckDB gives one hash, and the others equal values that are written differently. */
    @Test
    void fewDistinctValuesOfSeveralPartsAreCountedExactly() {
        project.file("events.csv", "t,x\n2024-01-01,-1\n2024-01-02,0\n2024-01-03,1\n")
                .file("asks.csv", "t\n2024-02-01\n")
                .pipeline("""
                tables:
                  events: {read: events.csv, time: t}
                  result: {read: asks.csv, time: t, steps: [features: {use: all}, drop: [t]], write: out/result.csv}
                features:
                  wide: {from: events, value: "approx_count_distinct(x::decimal(30, 0))"}
                  lists: {from: events, value: "approx_count_distinct(list_resize([0], x + 2, 0))"}
                  spans: {from: events, value: "approx_count_distinct(if(x = 0, interval 1 day, interval 1 month))"}
                  zeros: {from: events, value: "approx_count_distinct([x * 0::double, x * 'NaN'::double])"}
                  days: {from: events, value: "approx_count_distinct(if(x = 0, interval 1 day, interval 24 hour))"}
                """)
                .gives("wide,lists,spans,zeros,days\n3,3,2,1,1");
    }

    @Test
    void aFractionMustBeOneNumber() {
        project.file("events.csv", "t,x\n2024-01-01,1\n").pipeline("""
                tables:
                  result: {read: events.csv, time: t, steps: [{features: [f]}], write: out/result.csv}
                  events: {read: events.csv, time: t}
                features:
                  f: {from: events, value: "approx_quantile(x, 90)"}
                """);

        assertThat(project.mistake()).contains("approx_quantile() is one number from 0 to 1");
    }
}
