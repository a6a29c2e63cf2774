package dev.millrace.internal.step.features;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.testing.Project;
import dev.millrace.testing.ProjectTest;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A task spreads its keys over one bucket for each 32,768 events, so only a large input has more than one bucket. */
public class ManyBucketsTest extends ProjectTest {
    private static final String FEATURES = """
            n: {from: events, value: count(*), window: 20h}
            total: {from: events, value: sum(x), window: 20h}
            ever: {from: events, value: sum(x)}
            most: {from: events, value: max(word)}
            oldest: {from: events, value: first(x), window: 20h}
            latest: {from: events, value: x}
            known: {from: delayed, value: sum(x), window: 20h}
            middle: {from: events, value: median(x), window: 20h}
            kinds: {from: events, value: count(distinct word), window: 20h}
            """;

    private static final String COLUMNS = "id, n, total, ever, most, oldest, latest, known, middle, kinds";

    /** The same features as a plain join of each query row with the earlier events of its key. */
    private static final String ORACLE = """
            SELECT id, count(*) FILTER (recent) AS n, coalesce(sum(x) FILTER (recent), 0) AS total,
                coalesce(sum(x), 0) AS ever, max(word) AS most, first(x ORDER BY t, seq) FILTER (recent AND x IS NOT NULL) AS oldest,
                last(x ORDER BY t, seq) AS latest, coalesce(sum(x) FILTER (recent AND arrived), 0) AS known,
                median(x::DOUBLE) FILTER (recent) AS middle, count(DISTINCT word) FILTER (recent) AS kinds
            FROM (SELECT q.id, e.*, e.t >= q.t - INTERVAL 20 HOURS AS recent, e.arrival < q.t AS arrived
                FROM '%s' q LEFT JOIN '%s' e ON e.k = q.k AND e.t < q.t)
            GROUP BY id
            """;

    /** One key has a tenth of the events, many events share an instant, and some queried keys have no events. */
    @BeforeEach
    void writeInputs() {
        project.parquet("events.parquet", """
                SELECT *, t + to_minutes(CASE WHEN seq % 9 = 0 THEN seq % 600 ELSE 0 END) AS arrival FROM (
                    SELECT i AS seq, CASE WHEN i % 10 = 0 THEN 7 ELSE (hash(i) % 3000)::BIGINT END AS k,
                        TIMESTAMP '2024-01-01' + to_minutes(i // 60 - (hash(i, 1) % 30)::BIGINT) AS t,
                        CASE WHEN i % 13 > 0 THEN (hash(i, 2) % 1000)::BIGINT - 500 END AS x,
                        CASE WHEN i % 17 > 0 THEN 'w' || hash(i, 3) % 5000 END AS word
                    FROM range(600000) r(i))
                """)
                .parquet("queries.parquet", """
                SELECT i AS id, CASE WHEN i % 1000 = 0 THEN 7 ELSE (hash(i, 4) % 3100)::BIGINT END AS k,
                    TIMESTAMP '2024-01-01' + to_minutes((hash(i, 5) % 10100)::BIGINT) AS t
                FROM range(6000) r(i)
                """)
                .pipeline("""
                tables:
                  events: {read: events.parquet, time: t, key: k}
                  delayed: {from: events, known_at: arrival}
                  result:
                    read: queries.parquet
                    time: t
                    steps: [{features: [%s]}]
                    write: out/result.parquet
                features:
                """.formatted(COLUMNS.substring("id, ".length())) + FEATURES.indent(2));
    }

    @Test
    void tasksWithManyBucketsAgreeWithPlainSql() {
        Map<String, Integer> tasks = project.tasksRun(4 * Project.DEFAULT);

        // With one task to a stage, each has all the events, and so 16 buckets.
        assertThat(tasks.entrySet())
                .filteredOn(stage -> stage.getKey().endsWith("windows"))
                .isNotEmpty()
                .allMatch(stage -> stage.getValue() == 1);
        assertAgreesWithOracle();
    }

    @Test
    void summariesOverSeveralBucketsAgreeWithPlainSql() {
        assertThat(project.tasksRun(100_000).keySet()).anyMatch(stage -> stage.contains("summaries"));
        assertAgreesWithOracle();
    }

    private void assertAgreesWithOracle() {
        String oracle = ORACLE.formatted(project.path("queries.parquet"), project.path("events.parquet"));
        assertThat(project.sql("SELECT " + COLUMNS + " FROM '" + project.path("out/result.parquet") + "' ORDER BY id"))
                .hasSize(6000)
                .isEqualTo(project.sql(oracle + " ORDER BY id"));
    }
}
