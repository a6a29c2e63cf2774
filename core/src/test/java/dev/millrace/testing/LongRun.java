package dev.millrace.testing;

import static org.assertj.core.api.Assertions.assertThat;

/** A pipeline of many small tasks, for tests that break a run in the middle. Its answer comes from DuckDB's own windows. */
public final class LongRun {
    public static final long BLOCK_ROWS = 4000;

    private static final int ROWS = 200_000;

    private LongRun() {}

    public static void write(Project project) {
        project.parquet(
                        "events.parquet",
                        "SELECT i AS id, i % 7 AS k, make_timestamp(i * 1000000) AS t, (hash(i) % 100)::BIGINT AS x FROM range("
                                + ROWS + ") r(i)")
                .pipeline("""
                        tables:
                          events: {read: events.parquet, time: t, key: k}
                          result: {from: events, steps: [{features: [total]}], write: out/result/}
                        features:
                          total: {from: events, value: sum(x), window: 1m, inclusive: true}
                        """);
    }

    /** Checks that no row is lost, repeated or wrong. */
    public static void check(Project project) {
        String expected =
                "SELECT *, sum(x) OVER (PARTITION BY k ORDER BY t RANGE INTERVAL 59 SECOND PRECEDING) FROM 'events.parquet'";
        assertThat(project.text("SELECT count(*) FROM 'out/result/*.parquet'")).containsExactly(Integer.toString(ROWS));
        assertThat(project.text(expected + " EXCEPT ALL FROM 'out/result/*.parquet' LIMIT 3"))
                .isEmpty();
    }
}
