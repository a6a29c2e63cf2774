package dev.millrace.internal.database;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.testing.ProjectTest;
import org.junit.jupiter.api.Test;

/** H2, whose driver Millrace knows only as a jar under {@code code}. */
class OtherDriverTest extends ProjectTest {
    private static final String CODE = DriverJar.H2.code();
    private static final String WRITE = "tables: {t: {read: data.parquet, write: {jdbc: '${db}', table: Out}}}";
    private static final String ROWS = """
            FROM (VALUES (1, '00501', 1.50, 'NaN'::DOUBLE, true, DATE '2024-02-29', TIMESTAMP '2024-01-01 10:00:00.000001',
                TIMESTAMPTZ '2024-07-01 10:00:00+02', '\\x00\\xFF'::BLOB),
              (2, '', -0.01, 0.1, false, NULL, NULL, NULL, ''::BLOB),
              (3, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL)) v(id, "Zip code", price, x, flag, day, local, instant, bytes)""";

    private String url() {
        return "jdbc:h2:" + project.path("db");
    }

    @Test
    void rowsGoThereAndBackAndThoseOfOthersAreKept() {
        project.set("db", url())
                .parquet("data.parquet", ROWS + " LIMIT 1")
                .pipeline(CODE + WRITE)
                .run();
        assertThat(project.parquet("data.parquet", ROWS).run().targets().get(0).replaced())
                .isTrue();
        assertThat(project.run().targets().get(0).replaced()).isFalse();

        project.pipeline(CODE + "tables: {t: {read: {jdbc: '${db}', table: Out}, write: back.parquet}}")
                .run();
        assertThat(project.sql("FROM 'back.parquet' ORDER BY id")).isEqualTo(project.sql(ROWS));

        project.pipeline(
                CODE + "tables: {t: {read: {jdbc: '${db}', table: Out}, write: {jdbc: '${db}', table: PUBLIC.Out}}}");
        assertThat(project.mistake()).contains("is also read");

        project.pipeline(CODE + WRITE).set("db", url() + ";INIT=UPDATE \"Out\" SET \"price\" = 2 WHERE \"id\" = 1");
        assertThat(project.mistake()).contains("holds rows that Millrace did not write");
    }

    @Test
    void aViolatedConstraintLeavesTheOldRows() {
        project.set("db", url() + ";INIT=CREATE TABLE IF NOT EXISTS \"Out\" (X INT UNIQUE)")
                .pipeline(CODE + WRITE);
        project.parquet("data.parquet", "SELECT unnest([7, NULL]) AS x").run();

        assertThat(project.parquet("data.parquet", "SELECT i % 2000 AS x FROM range(2001) r(i)")
                        .failure())
                .contains("cannot write the table 'Out'", "Mend the rows")
                .hasLineCount(1);

        project.pipeline(
                        CODE
                                + "tables: {t: {read: {jdbc: '${db}', query: 'SELECT count(*) n, sum(x) s FROM \"Out\"'}, write: out/result.csv}}")
                .gives("N,S\n2,7\n");
    }

    @Test
    void nanosecondsAreReadAndThePipelinesZoneIsWritten() {
        project.set("db", url()).pipeline(CODE + """
                timezone: America/St_Johns
                tables:
                  fine:
                    read: {jdbc: '${db}', query: "SELECT TIMESTAMP WITH TIME ZONE '2024-01-01 10:00:00.123456789Z' a"}
                    write: fine.csv
                  whole:
                    read: {jdbc: '${db}', query: "SELECT CAST('2024-01-01 10:00:00.5' AS TIMESTAMP(9)) a"}
                    steps: [{mutate: {b: a::timestamptz}}]
                    write: {jdbc: '${db}', table: T}
                """).run();
        assertThat(project.lines("fine.csv")).containsExactly("A", "2024-01-01T06:30:00.123456789-03:30");

        project.pipeline(CODE + "tables: {t: {read: {jdbc: '${db}', table: T}, write: out/result.csv}}")
                .gives("A,b\n2024-01-01T10:00:00.5Z,2024-01-01T13:30:00.5Z\n");
    }

    @Test
    void paddingIsNoPartOfAValue() {
        project.set("db", url()).pipeline(CODE + """
                tables:
                  t:
                    read: {jdbc: '${db}', query: "SELECT CAST('ab' AS CHAR(4)) c, CAST('ab ' AS VARCHAR(4)) v"}
                    steps: [{mutate: {C: length(C), V: length(V)}}]
                    write: out/result.csv
                """).gives("C,V\n2,3\n");
    }

    @Test
    void aStoredReceiptIsHonoured() {
        DriverJar.H2.sql(
                url(),
                "CREATE TABLE \"t\"" + StoredReceipt.TABLE + "; INSERT INTO \"t\" VALUES"
                        + " (1, 'ab', 0.5, '2024-01-01 10:00:00', true), (2, NULL, NULL, NULL, NULL);"
                        + StoredReceipt.sql(
                                "\"millrace_outputs\"",
                                "ca128dfd5962fed455b775548e2fcddf",
                                "'c9719d0d055f7fb61d14760464519bcc'"));
        project.set("db", url()).pipeline(CODE + "tables: {t: {read: data.csv, write: {jdbc: '${db}', table: t}}}");

        assertThat(project.file("data.csv", StoredReceipt.SAME_CSV)
                        .run()
                        .targets()
                        .get(0)
                        .replaced())
                .isFalse();
        project.file("data.csv", StoredReceipt.OTHER_CSV).run();
        assertThat(DriverJar.H2.sql(url(), "SELECT id FROM \"t\"")).containsExactly("3");
    }

    @Test
    void aMissingDriverIsAMistake() {
        assertThat(project.set("db", url())
                        .parquet("data.parquet", ROWS)
                        .pipeline(WRITE)
                        .mistake())
                .contains("no driver takes this jdbc:h2: URL", "code: [driver.jar]")
                .hasLineCount(1);
    }
}
