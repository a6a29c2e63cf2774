package dev.millrace.internal.database;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.millrace.testing.Project;
import dev.millrace.testing.ProjectTest;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The MariaDB that .ci/with-mariadb starts, through its own driver and MySQL's. Sessions start five hours west of UTC. */
class MySqlDialectTest extends ProjectTest {
    private static final String SERVER = System.getenv("MILLRACE_TEST_MARIADB");
    private static final String ABSENT = "there is no MariaDB. Run the tests under .ci/with-mariadb to have one.";

    private final String database = "test_" + UUID.randomUUID().toString().replace("-", "");

    @BeforeAll
    static void saySkipped() {
        if (SERVER == null) {
            System.err.println("Skipping MySqlDialectTest: " + ABSENT);
        }
    }

    @BeforeEach
    void createDatabase() {
        assumeTrue(SERVER != null, ABSENT);
        DriverJar.MARIADB.sql(SERVER, "CREATE DATABASE " + database);
    }

    private List<String> sql(String statements) {
        return DriverJar.MARIADB.sql(
                SERVER, "USE " + database + "; SET time_zone = '+00:00', sql_mode = '';" + statements);
    }

    private Project pipeline(DriverJar driver, String options, String yaml) {
        String url = SERVER.replace("/?", "/" + database + "?")
                .replace("mariadb", driver.name().toLowerCase(Locale.ROOT));
        return project.set("db", url + "&sessionVariables=time_zone='-05:00'" + options)
                .pipeline(driver.code() + yaml);
    }

    private Project reading(DriverJar driver, String options, String what) {
        return pipeline(driver, options, "tables: {t: {read: {jdbc: '${db}', " + what + "}, write: out/result.csv}}");
    }

    private Project writing(DriverJar driver, String csv) {
        return pipeline(driver, "", "tables: {t: {read: data.csv, write: {jdbc: '${db}', table: t}}}")
                .file("data.csv", csv);
    }

    @ParameterizedTest
    @EnumSource(names = {"MARIADB", "MYSQL"})
    void numbersAreReadExactly(DriverJar driver) {
        sql("""
                CREATE TABLE t (tiny TINYINT(1), big BIGINT UNSIGNED, one BIT(1), eight BIT(8), wide BIT(64), y YEAR,
                  f FLOAT, d DOUBLE, price DECIMAL(50,2), z INT(5) ZEROFILL);
                INSERT INTO t VALUES (5, 18446744073709551615, 1, 200, 18446744073709551614, 2024, 16777215, 0.1e0 + 0.2e0, 1.5, 7),
                  (-1, 0, 0, 0, 0, 0, 0.1, NULL, NULL, NULL)""");

        reading(driver, "", "table: t").gives("""
                tiny,big,one,eight,wide,y,f,d,price,z
                5,18446744073709551615,true,200,18446744073709551614,2024,16777215.0,0.30000000000000004,1.50,7
                -1,0,false,0,0,0,0.1,,,
                """);
    }

    @ParameterizedTest
    @EnumSource(names = {"MARIADB", "MYSQL"})
    void aTimestampIsAnInstantAndADatetimeIsInThePipelinesZone(DriverJar driver) {
        sql("""
                CREATE TABLE t (instant TIMESTAMP(3) NULL, local DATETIME(6), day DATE, span TIME, c CHAR(4));
                INSERT INTO t VALUES ('2024-03-10 02:30:00.5', '2024-03-10 02:30:00.000001', '1500-03-01', '-838:00:00', 'ab'),
                  (NULL, NULL, NULL, NULL, 'z')""");

        for (String options : List.of(
                "",
                "&connectionTimeZone=America/New_York&preserveInstants=true&forceConnectionTimeZoneToSession=false")) {
            pipeline(driver, options, """
                    timezone: Asia/Tokyo
                    tables: {t: {read: {jdbc: '${db}', query: 'SELECT * FROM t -- all'}, write: out/result.csv}}
                    """).gives("""
                    instant,local,day,span,c
                    2024-03-10T11:30:00.5+09:00,2024-03-10T02:30:00.000001+09:00,1500-03-01,-838:00:00,ab
                    ,,,,z
                    """);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"MARIADB", "MYSQL"})
    void aDateThatIsNoneStopsTheRun(DriverJar driver) {
        sql("""
                CREATE TABLE t (a DATE, b DATE, c DATETIME, d TIMESTAMP NULL);
                INSERT INTO t VALUES ('0000-00-00', '2024-02-00', '0000-00-00', 0)""");

        for (String column : List.of("a", "b", "c", "d")) {
            assertThat(reading(driver, "&zeroDateTimeBehavior=CONVERT_TO_NULL", "query: SELECT " + column + " FROM t")
                            .failure())
                    .contains("the column '" + column + "'")
                    .containsPattern("cannot hold \\d{4}-\\d\\d-00");
        }
        reading(driver, "", "query: 'SELECT 1 AS id, nullif(a, 0) AS a FROM t'").gives("id,a\n1,\n");
    }

    @ParameterizedTest
    @EnumSource(names = {"MARIADB", "MYSQL"})
    void anInstantIsWrittenAsItIsAndOtherTablesAreSafe(DriverJar driver) {
        writing(driver, "id,at,flag,name\n1,2024-01-01T10:00:00.5+02:00,true,é\n")
                .run();
        writing(driver, "id,at,flag,name\n2,2024-01-01T10:00:00.5+02:00,5,é\n").run();
        assertThat(sql("SELECT id, CONCAT(at), flag + 0, name FROM t"))
                .containsExactly("2|2024-01-01 08:00:00.500000|5|é");
        assertThat(project.run().targets().get(0).replaced()).isFalse();

        sql(
                "ALTER TABLE t ADD PRIMARY KEY (id); CREATE TABLE other (id BIGINT, FOREIGN KEY (id) REFERENCES t (id) ON DELETE CASCADE)");
        assertThat(project.mistake()).contains("would delete or change", ".other");
        assertThat(pipeline(
                                driver,
                                "",
                                "tables: {t: {read: {jdbc: '${db}', table: t}, write: {jdbc: '${db}', table: "
                                        + database + ".t}}}")
                        .mistake())
                .contains("is also read");
    }

    @Test
    void aStoredReceiptIsHonouredAndTimesThatWereShiftedAreWrittenAgain() {
        sql("CREATE TABLE t" + StoredReceipt.TABLE
                + "; INSERT INTO t VALUES (1, 'ab', 0.5, '2024-01-01 15:00:00', 1), (2, NULL, NULL, NULL, NULL);"
                + StoredReceipt.sql(
                        "millrace_outputs", "3bc1af3aac9f6af755ab4424207d10a4", "'72dc45101e59aeba7008f1e67f43558c'"));

        writing(DriverJar.MARIADB, StoredReceipt.SAME_CSV).run();

        assertThat(sql("SELECT CONCAT(at) FROM t WHERE id = 1")).containsExactly("2024-01-01 10:00:00");
    }
}
