package dev.millrace.internal.database;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.millrace.testing.ProjectTest;
import dev.millrace.testing.TestSchema;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a session of PostgreSQL's does to Millrace, and what Millrace leaves in it. */
class SessionTest extends ProjectTest {
    @RegisterExtension
    static final TestSchema DB = new TestSchema();

    @ParameterizedTest
    @ValueSource(strings = {"always", "conservative", "always&cleanupSavepoints=true"})
    void rowsThatWereWrittenWithAutosaveAreKnownAgain(String autosave) {
        project.set("db", DB.url() + "&autosave=" + autosave)
                .pipeline("tables: {t: {read: data.csv, write: {jdbc: '${db}', table: t}}}");
        for (String x : List.of("1", "2", "3")) {
            project.file("data.csv", "x\n" + x + "\n").run();
            assertThat(DB.sql("TABLE t")).containsExactly(x);
        }
        assertThat(project.run().targets().get(0).replaced()).isFalse();
    }

    @Test
    void neitherPaddingNorAServerThatRoundsChangesAValue() {
        DB.createUser("secret");
        DB.sql("""
                CREATE DOMAIN code AS char(5);
                CREATE TABLE t (c char(4), d code, v varchar(4), x float8);
                INSERT INTO t VALUES ('ab', E' a\\t', 'ab ', 0.1::float8 + 0.2), ('', '', '', 0);
                GRANT SELECT ON t TO %1$s; ALTER ROLE %1$s SET extra_float_digits = 0""".formatted(DB.name()));

        project.set("db", DB.urlWithNoLogin())
                .set("user", DB.name())
                .pipeline("""
                tables:
                  t:
                    read: {jdbc: '${db}', user: '${user}', password: secret, table: t}
                    steps: [{mutate: {c: "c = 'ab'", d: length(d), v: length(v)}}]
                    write: out/result.csv
                """)
                .gives("c,d,v,x\ntrue,3,3,0.30000000000000004\nfalse,0,0,0.0\n");
    }

    @Test
    void theNextClientOfAPoolFindsTheSessionAsItWas() throws SQLException {
        String pool = System.getenv("MILLRACE_TEST_PGBOUNCER");
        String absent = "there is no PgBouncer. Install it, and .ci/with-postgres starts one.";
        if (pool == null) {
            System.err.println("Skipping a test of SessionTest: " + absent);
        }
        assumeTrue(pool != null, absent);
        // Each transaction takes its isolation anew from default_transaction_isolation, which is among those compared.
        String state = """
                SELECT name || '=' || setting FROM pg_settings WHERE source = 'session' AND name <> 'transaction_isolation'
                UNION ALL SELECT statement FROM pg_prepared_statements
                UNION ALL SELECT relname FROM pg_class WHERE relnamespace = pg_my_temp_schema()
                UNION ALL SELECT pg_backend_pid()::text ORDER BY 1""";
        DB.sql("CREATE TABLE source AS SELECT timestamptz '2024-01-01 00:00Z' AS at FROM generate_series(1, 3000)");
        project.set("db", pool).set("schema", DB.name()).pipeline("""
                timezone: Asia/Tokyo
                tables:
                  t:
                    read: {jdbc: '${db}', query: 'SELECT at::text AS at FROM ${schema}.source'}
                    write: {jdbc: '${db}', table: '${schema}.t'}
                """);

        try (Connection next = DriverManager.getConnection(pool + "&prepareThreshold=0")) {
            List<String> before = TestSchema.sql(next, state);
            project.run();
            DB.sql("INSERT INTO source TABLE source");
            project.run();

            assertThat(TestSchema.sql(next, state)).isEqualTo(before);
        }
        assertThat(DB.sql("SELECT at, count(*) FROM t GROUP BY at")).containsExactly("2024-01-01 09:00:00+09|6000");
    }

    @Test
    void theSettingsHoldInTheTransactionThatWrites() {
        DB.sql("""
                CREATE TABLE t (x int, zone text DEFAULT current_setting('TimeZone'),
                  patience text DEFAULT current_setting('lock_timeout'), policies text DEFAULT current_setting('row_security'))""");

        project.set("db", DB.url())
                .file("data.csv", "x\n1\n")
                .pipeline("timezone: Asia/Tokyo\ntables: {t: {read: data.csv, write: {jdbc: '${db}', table: t}}}")
                .run();

        assertThat(DB.sql("TABLE t")).containsExactly("1|Asia/Tokyo|10min|off");
    }
}
