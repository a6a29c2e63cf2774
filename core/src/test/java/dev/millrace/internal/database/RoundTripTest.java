package dev.millrace.internal.database;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.Input;
import dev.millrace.Millrace;
import dev.millrace.result.PlannedStage;
import dev.millrace.result.RunSummary;
import dev.millrace.testing.Project;
import dev.millrace.testing.ProjectTest;
import dev.millrace.testing.TestSchema;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What PostgreSQL gives, and gets, on either engine. */
public class RoundTripTest extends ProjectTest {
    @RegisterExtension
    static final TestSchema DB = new TestSchema();

    private Project pipeline(String yaml) {
        return project.pipeline(yaml).set("db", DB.url());
    }

    @Test
    void aRepeatedLocalTimeNeedsTheOption() {
        DB.sql("CREATE TABLE repeated AS SELECT timestamp '2024-10-27 01:30' AS t");
        String yaml =
                "timezone: Europe/London\ntables: {result: {read: {jdbc: '${db}', table: repeated}, write: out/result.csv}}";

        assertThat(pipeline(yaml).failure()).contains("'2024-10-27T01:30' in the column 't'", "repeated_times");
        pipeline("repeated_times: earlier\n" + yaml).gives("t\n2024-10-27T01:30:00+01:00");
        pipeline("repeated_times: later\n" + yaml).gives("t\n2024-10-27T01:30:00+00:00");
    }

    @Test
    void everyTypeComesBackAsItWas() {
        DB.sql("""
                CREATE TABLE a (id int8, flag bool, price numeric(38,10), f float4, d float8, day date, local timestamp,
                  instant timestamptz, bytes bytea, words text);
                INSERT INTO a VALUES
                  (-9223372036854775808, true, 1234567890123456789012345678.0123456789, 0.1, 0.1, '2024-02-29',
                    '2024-07-01 12:00:00.000001', '2024-10-27 01:30:00.999999+01', '\\x00ff', '00501'),
                  (9223372036854775807, false, -0.0000000001, 'NaN', 'NaN', '0001-01-01', '2024-03-31 01:30:00.5',
                    '2024-10-27 01:30:00+00', '', ''),
                  (3, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
                  (4, true, 0, 'Infinity', '-Infinity', 'infinity', '-infinity', 'infinity', '\\x5c', E'a,"b"\\r\\n\\\\.\\né😀 '),
                  (5, true, 1, 3.4e38, 5e-324, '0044-03-15 BC', '1800-01-01', '1800-01-01 00:00:00+00', '\\x22', 'NULL'),
                  (6, true, 1, 1, '-0', '12000-01-01', '0044-03-15 12:00 BC', '0044-03-15 12:00+00 BC', '\\x2c', '\\N')
                """);
        String types =
                "SELECT attname, format_type(atttypid, atttypmod) FROM pg_attribute WHERE attnum > 0 AND attrelid = ";
        for (String zone : List.of("UTC", "Europe/London")) {
            pipeline("timezone: " + zone
                            + "\ntables: {t: {read: {jdbc: '${db}', table: a}, write: {jdbc: '${db}', table: b}}}")
                    .atEachBlockSize(() -> assertThat(DB.sql("SELECT b::text FROM b ORDER BY id"))
                            .isEqualTo(DB.sql("SELECT a::text FROM a ORDER BY id")));
            assertThat(DB.sql(types + "'b'::regclass")).isEqualTo(DB.sql(types + "'a'::regclass"));
        }
    }

    @Test
    void aQueryIsReadInThePipelinesZoneAndOtherTypesAsText() {
        pipeline("""
                timezone: Asia/Tokyo
                tables:
                  result:
                    read:
                      jdbc: ${db}
                      query: |
                        SELECT timestamp '2024-01-01 09:00' AS local, t AS instant, t::date AS day, sum(1.5) AS total,
                          ARRAY[1] AS list, '{"a": 1}'::jsonb ? 'a' AS has, B'1' AS bit, '${who}' AS who
                        FROM (SELECT timestamptz '2024-01-01 20:00Z' AS t) one GROUP BY t -- the end
                    write: out/result.csv
                """).set("who", "O'Brien").gives("""
                local,instant,day,total,list,has,bit,who
                2024-01-01T09:00:00+09:00,2024-01-02T05:00:00+09:00,2024-01-02,1.500000000,{1},true,1,O'Brien
                """);
    }

    @Test
    void timestampsWithNoZoneAreThoseOfThePipelinesClock() {
        DB.sql("CREATE TABLE t (\"LOCAL\" timestamp(0), instant timestamptz, note text DEFAULT 'kept')");
        project.file("data.csv", "local,instant\n2024-07-01T12:00:00Z,2024-07-01 12:00:00\n");

        pipeline("timezone: Europe/London\ntables: {t: {read: data.csv, write: {jdbc: '${db}', table: t}}}")
                .run();

        assertThat(DB.sql("SELECT t::text FROM t"))
                .containsExactly("(\"2024-07-01 13:00:00\",\"2024-07-01 11:00:00+00\",kept)");
    }

    @Test
    void aLoneColumnKeepsItsNullsAndWhatWouldEndACopy() {
        project.parquet("data.parquet", "SELECT unnest(['a', '\\.', NULL, '', 'z']) AS x");

        pipeline("tables: {t: {read: data.parquet, write: {jdbc: '${db}', table: t}}}")
                .run();

        assertThat(DB.sql("SELECT quote_nullable(x) FROM t")).containsExactly("'a'", "E'\\\\.'", "NULL", "''", "'z'");
    }

    @Test
    void namesAreQuoted() {
        DB.sql("CREATE SCHEMA \"%s.X\"; CREATE TABLE \"In\"\"; DROP\" AS SELECT 1 AS \"a \"\"b\"\"?\", 2 AS \"Order\""
                .formatted(DB.name()));

        pipeline("""
                tables:
                  t:
                    read: {jdbc: '${db}', table: 'In"; DROP'}
                    write: {jdbc: '${db}', table: '"%s.X".it''s? Out'}
                """.formatted(DB.name())).run();

        assertThat(DB.sql("SELECT \"a \"\"b\"\"?\", \"Order\" FROM \"%s.X\".\"it's? Out\"".formatted(DB.name())))
                .containsExactly("1|2");
    }

    @Test
    void valuesBreakTiesWhateverOrderTheRowsComeIn() {
        DB.sql("CREATE TABLE t AS SELECT * FROM (VALUES ('a', 3), ('a', 1), ('b', 9), ('a', 2), ('b', 8)) v(k, x)");

        pipeline("tables: {result: {read: {jdbc: '${db}', table: t}, steps: [{distinct: [k]}], write: out/result.csv}}")
                .gives("k,x\na,1\nb,8\n");
    }

    @Test
    void rowsAreReadEveryTimeButUnchangedOnesReuseTheWorkAfterThem() {
        DB.sql("CREATE TABLE t AS SELECT i FROM generate_series(1, 130000) i");
        pipeline(
                        "tables: {result: {read: {jdbc: '${db}', table: t}, steps: [{summarise: {s: sum(i)}}], write: out/result.csv}}")
                .run();
        List<String> blocks = project.filesIn(".millrace/millrace-v1/blocks");

        assertThat(project.tasksRun(Project.DEFAULT)).containsOnlyKeys("result: find columns", "result: read");
        assertThat(project.filesIn(".millrace/millrace-v1/blocks")).hasSameSizeAs(blocks);
        assertThat(project.lines("out/result.csv")).containsExactly("s", "8450065000");
        assertThat(project.plan())
                .filteredOn(stage -> stage.status() == PlannedStage.Status.ALWAYS)
                .extracting(PlannedStage::name)
                .containsExactly("result: read");

        DB.sql("UPDATE t SET i = 0 WHERE i = 130000");
        project.run();
        assertThat(project.lines("out/result.csv")).containsExactly("s", "8449935000");

        DB.sql("ALTER TABLE t RENAME TO away");
        assertThat(project.clean(Project.DEFAULT).files()).isPositive();
        DB.sql("ALTER TABLE away RENAME TO t");
        assertThat(project.tasksRun(Project.DEFAULT)).containsOnlyKeys("result: find columns", "result: read");
    }

    @Test
    void javaSaysTheSame() {
        DB.createUser("p&ss w%rd");
        DB.sql("CREATE TABLE t AS SELECT 7 AS x; CREATE TABLE u AS SELECT 0 AS x; GRANT ALL ON t, u TO " + DB.name());
        String url = DB.urlWithNoLogin();
        try (Millrace millrace = project.millrace().open()) {
            RunSummary summary = millrace.read(Input.table(url, "t").login(DB.name(), "p&ss w%rd"))
                    .to(url, "u")
                    .login(DB.name(), "p&ss w%rd")
                    .replace()
                    .write();
            assertThat(summary.targets().get(0).databaseTable()).contains("u");

            dev.millrace.Table doubled = millrace.read(Input.query(DB.url(), "SELECT 2 * x AS y FROM u;"));
            assertThat(doubled.collect().longs("y")).containsExactly(14);
            DB.sql("UPDATE u SET x = 8");
            assertThat(doubled.collect().longs("y")).containsExactly(16);
            DB.sql("DELETE FROM u");
            assertThat(doubled.collect().longs("y")).isEmpty();
        }
    }
}
