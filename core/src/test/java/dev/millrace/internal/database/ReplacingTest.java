package dev.millrace.internal.database;

import static dev.millrace.error.MillraceException.Kind.FAILURE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.result.PlannedStage;
import dev.millrace.result.RunSummary;
import dev.millrace.testing.Project;
import dev.millrace.testing.ProjectTest;
import dev.millrace.testing.TestSchema;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** What a table in PostgreSQL holds after good writes and bad ones. */
class ReplacingTest extends ProjectTest {
    private static final String FOREIGN = "holds rows that Millrace did not write";

    @RegisterExtension
    static final TestSchema DB = new TestSchema();

    private Project pipeline(String yaml) {
        return project.pipeline(yaml).set("db", DB.url());
    }

    private Project writing(String csv, String options) {
        return pipeline("tables: {t: {read: data.csv, write: {jdbc: '${db}', table: t" + options + "}}}")
                .file("data.csv", csv);
    }

    private Project writing(String csv) {
        return writing(csv, "");
    }

    private static boolean replaced(RunSummary summary) {
        return summary.targets().get(0).replaced();
    }

    private static List<String> rows() {
        return DB.sql("SELECT * FROM t ORDER BY 1");
    }

    @Test
    void indexesConstraintsGrantsAndViewsStayAndAnOlderSnapshotKeepsItsRows() throws SQLException {
        DB.createUser("unused");
        DB.sql("""
                CREATE TABLE t (id int GENERATED ALWAYS AS IDENTITY PRIMARY KEY, x text CHECK (x <> 'bad'));
                CREATE INDEX by_x ON t (x); CREATE VIEW v AS SELECT x FROM t; GRANT SELECT ON t TO\s""" + DB.name());
        String definition =
                "SELECT oid, relacl, relchecks FROM pg_class WHERE oid IN ('t'::regclass, 'by_x'::regclass) ORDER BY 1";
        List<String> before = DB.sql(definition);
        writing("id,x\n1,old\n").run();

        try (Connection reader = DB.connect()) {
            TestSchema.sql(reader, "BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1");
            writing("x,id\nnew,1\nnewer,5\n").run();

            assertThat(TestSchema.sql(reader, "SELECT * FROM t")).containsExactly("1|old");
        }
        assertThat(rows()).containsExactly("1|new", "5|newer");
        assertThat(DB.sql("TABLE v")).containsExactlyInAnyOrder("new", "newer");
        assertThat(DB.sql(definition)).isEqualTo(before);

        writing("id,x\n").run();
        assertThat(rows()).isEmpty();
    }

    @Test
    void aTableThatIsUpToDateIsLeftAloneWhateverTheWorkFolder(@TempDir Path elsewhere) {
        assertThat(replaced(writing("x\n1\n2\n").run())).isTrue();
        DB.sql("VACUUM FULL t");
        List<String> versions = DB.sql("SELECT xmin FROM t");
        Project other = new Project(elsewhere, "local", 1)
                .file("data.csv", "x\n1\n2\n")
                .pipeline(project.lines("pipeline.yaml").get(0))
                .set("db", DB.url());

        assertThat(replaced(other.run())).isFalse();
        assertThat(DB.sql("SELECT xmin FROM t")).isEqualTo(versions);
        assertThat(project.plan()).extracting(PlannedStage::name).doesNotContain("t: publish");

        for (String loss : List.of("DELETE FROM t WHERE x = 1", "DROP TABLE t")) {
            DB.sql(loss);
            assertThat(project.plan()).extracting(PlannedStage::name).contains("t: publish");
            assertThat(replaced(project.run())).isTrue();
            assertThat(rows()).containsExactly("1", "2");
        }
    }

    @Test
    void theRowsOfOthersAreDiscardedOnlyWithReplace() {
        for (String change : List.of(
                "CREATE TABLE t AS SELECT 9 AS x",
                "INSERT INTO t VALUES (9)",
                "UPDATE t SET x = 9 WHERE x = 1",
                "UPDATE millrace_outputs SET format_version = 2")) {
            DB.sql(change);
            List<String> before = rows();

            assertThat(writing("x\n1\n2\n").mistake()).contains(FOREIGN, "replace: true");
            assertThat(rows()).isEqualTo(before);

            writing("x\n1\n2\n", ", replace: true").run();
            assertThat(rows()).containsExactly("1", "2");
        }
    }

    @Test
    void aStoredReceiptIsHonoured() {
        DB.sql("CREATE TABLE t" + StoredReceipt.TABLE
                + "; INSERT INTO t VALUES (1, 'ab', 0.5, '2024-01-01 10:00:00', true), (2, NULL, NULL, NULL, NULL);"
                + StoredReceipt.sql(
                        "millrace_outputs", "e71e35e409e614fa15e88d41ac059305", "(SELECT xmin::text FROM t LIMIT 1)"));

        assertThat(replaced(writing(StoredReceipt.SAME_CSV).run())).isFalse();
        writing(StoredReceipt.OTHER_CSV).run();
        assertThat(DB.sql("SELECT id FROM t")).containsExactly("3");
    }

    @Test
    void aRowThatIsAddedDuringTheRunIsNotLost() throws Exception {
        writing("x\n1\n").run();
        try (Connection other = DB.connect()) {
            TestSchema.sql(other, "BEGIN; INSERT INTO t VALUES (9)");
            CompletableFuture<String> run = CompletableFuture.supplyAsync(writing("x\n2\n")::failure);
            DB.awaitBlocked("LOCK TABLE");
            TestSchema.sql(other, "COMMIT");

            assertThat(run.get()).contains(FOREIGN);
        }
        assertThat(rows()).containsExactly("1", "9");
    }

    @Test
    void ofTwoRunsAtOnceTheSecondWaits(@TempDir Path elsewhere) throws Exception {
        writing("x\n1\n").run();
        Project other = new Project(elsewhere, "local", 1)
                .file("data.csv", "x\n4\n5\n")
                .pipeline(project.lines("pipeline.yaml").get(0))
                .set("db", DB.url());
        try (Connection holder = DB.connect()) {
            TestSchema.sql(holder, "BEGIN; LOCK TABLE t IN SHARE MODE");
            CompletableFuture<RunSummary> first =
                    CompletableFuture.supplyAsync(writing("x\n2\n3\n")::run, work -> new Thread(work).start());
            DB.awaitBlocked("LOCK TABLE");
            CompletableFuture<RunSummary> second =
                    CompletableFuture.supplyAsync(other::run, work -> new Thread(work).start());
            DB.awaitBlocked("UPDATE");
            TestSchema.sql(holder, "COMMIT");

            assertThat(List.of(first.get(), second.get())).allMatch(ReplacingTest::replaced);
        }
        assertThat(rows()).containsExactly("4", "5");
    }

    @Test
    void aViolatedConstraintLeavesEveryOutputAsItWas() {
        DB.sql("""
                CREATE TABLE parent (x int PRIMARY KEY);
                CREATE TABLE t (x int REFERENCES parent DEFERRABLE INITIALLY DEFERRED)""");
        pipeline("""
                tables:
                  file: {read: parents.csv, write: file.csv}
                  t: {read: data.csv, write: {jdbc: '${db}', table: t}}
                  parent: {from: file, write: {jdbc: '${db}', table: parent}}
                """);
        project.file("parents.csv", "x\n0\n").file("data.csv", "x\n0\n").run();
        project.file("parents.csv", "x\n1\n").file("data.csv", "x\n1\n").run();

        assertThat(project.file("parents.csv", "x\n2\n2\n").failure())
                .contains("cannot write the table 'parent'", "parent_pkey", "Key (x)=(2) already exists")
                .hasLineCount(1);
        assertThat(project.file("parents.csv", "x\n2\n")
                        .file("data.csv", "x\n3\n")
                        .failure())
                .contains("t_x_fkey");
        assertThat(DB.sql("SELECT * FROM parent, t")).containsExactly("1|1");
        assertThat(project.lines("file.csv")).containsExactly("x", "1");
    }

    @Test
    void rowsThatADeleteWouldTakeWithItAndRowsThatATriggerDropsAreNotLost() {
        DB.sql("CREATE TABLE t (x int PRIMARY KEY); CREATE TABLE child (x int REFERENCES t ON DELETE CASCADE)");
        assertThat(writing("x\n1\n").mistake()).contains("would delete or change", "child_x_fkey");

        DB.sql("""
                DROP TABLE child;
                CREATE FUNCTION skip() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN NULL; END';
                CREATE TRIGGER skip BEFORE INSERT ON t FOR EACH ROW WHEN (new.x = 2) EXECUTE FUNCTION skip()""");
        assertThat(writing("x\n1\n2\n").failure()).contains("it took 1 row of 2");
        assertThat(rows()).isEmpty();
    }

    @Test
    void oldRowsThatATriggerKeepsAreNotJoinedByTheNew() {
        writing("x\n1\n").run();
        DB.sql("""
                CREATE FUNCTION keep() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN NULL; END';
                CREATE TRIGGER keep BEFORE DELETE ON t FOR EACH ROW EXECUTE FUNCTION keep()""");

        assertThat(writing("x\n1\n2\n").failure()).contains("it kept 1 old row");
        assertThat(rows()).containsExactly("1");
    }

    @Test
    void aColumnThatWouldRoundOrCutAValueIsRefused() {
        record Case(String type, String fits, String stored, String unfit) {}
        for (Case one : List.of(
                new Case("numeric(5,1)", "1.50", "1.5", "1.25"),
                new Case("numeric(5,1)", "1.5::DOUBLE", "1.5", "1e-7"),
                new Case("numeric(5,-2)", "1200", "1200", "1250"),
                new Case("real", "0.1::DOUBLE", "0.1", "0.123456789::DOUBLE"),
                new Case("float8", "1024", "1024", "9007199254740993"),
                new Case("char(3)", "'a'", "a  ", "'a '"),
                new Case("varchar(2)", "'é😀'", "é😀", "'ab  '"),
                new Case(
                        "timestamp(3)",
                        "TIMESTAMP '2024-01-01 00:00:00.12'",
                        "2024-01-01 00:00:00.12",
                        "TIMESTAMP '2024-01-01 00:00:00.1234'"))) {
            DB.sql("DROP TABLE IF EXISTS t; CREATE TABLE t (x " + one.type() + ")");
            pipeline("tables: {t: {read: data.parquet, write: {jdbc: '${db}', table: t}}}");
            project.parquet("data.parquet", "SELECT " + one.fits() + " AS x").run();

            assertThat(project.parquet("data.parquet", "SELECT " + one.unfit() + " AS x")
                            .failure())
                    .contains("the column 'x' is", "cannot hold");
            assertThat(rows()).containsExactly(one.stored());
        }
    }

    @Test
    void columnsThatDoNotMatchAreMistakes() {
        DB.sql("CREATE TABLE t (x int, zip int, day date, amount int)");

        assertThat(writing("x,zip,day,amuont\n1.5,00501,2024-01-01 10:00,1\n")
                        .mistake()
                        .lines())
                .satisfiesExactly(
                        line -> assertThat(line).contains("'x' is double", "it is int4"),
                        line -> assertThat(line).contains("'zip' is text"),
                        line -> assertThat(line).contains("'day' is timestamp"),
                        line -> assertThat(line).contains("no column 'amuont'. Did you mean 'amount'?"));
        assertThat(writing("x".repeat(64) + "\n1\n").mistake()).contains("longer than the 63 bytes");
        assertThat(pipeline(
                                "tables: {t: {read: data.csv, steps: [{mutate: {l: '[1]'}}], write: {jdbc: '${db}', table: t}}}")
                        .mistake())
                .contains("'l' is integer[]", "l::text");
    }

    @Test
    void valuesThatCannotPassAreNamed() {
        assertThat(writing("x\n2024-01-01 00:00:00.000001000\n2024-01-01 00:00:00.000000001\n")
                        .failure())
                .contains("'x' failed on data.csv, row 2", "it has nanoseconds");
        assertThat(pipeline("tables: {t: {read: data.parquet, write: {jdbc: '${db}', table: t}}}")
                        .parquet("data.parquet", "SELECT unnest(['a', 'b' || chr(0)]) AS x")
                        .failure())
                .contains("row 2", "NUL character")
                .doesNotContain("\0");
        assertThat(DB.sql("SELECT to_regclass('t')")).containsExactly("null");

        assertThat(project.reading("{jdbc: '${db}', query: 'SELECT 1 / 3.0 AS third'}")
                        .failure())
                .contains("'third' is read as decimal(38,9), which cannot hold 0.33333333333333333333 exactly");
    }

    @Test
    void aTableThatIsReadOrWrittenTwiceIsRefused() {
        DB.sql("CREATE TABLE t AS SELECT 1 AS x; CREATE VIEW v AS TABLE t");
        String write = "write: {jdbc: '${db}&ssl=false', table: " + DB.name() + ".t, replace: true}";

        for (String read : List.of("table: t", "query: SELECT count(*) AS x FROM v")) {
            assertThat(pipeline("tables: {t: {read: {jdbc: '${db}', " + read + "}, " + write + "}}")
                            .mistake())
                    .contains("is also read, on line 1");
        }
        assertThat(pipeline("tables: {a: {read: data.csv, " + write
                                + "}, b: {from: a, write: {jdbc: '${db}', table: t}}}")
                        .file("data.csv", "x\n2\n")
                        .mistake())
                .contains("is also written on line 1");
        assertThat(pipeline("tables: {a: {read: data.csv, write: {jdbc: '${db}', table: v}}}")
                        .mistake())
                .contains("v is not a table");
        assertThat(rows()).containsExactly("1");
    }

    @Test
    void eachFaultOfAServerIsOneMessage() throws IOException {
        DB.createUser("secret");
        DB.sql("CREATE TABLE t AS SELECT 1 AS x; GRANT SELECT ON t TO " + DB.name());
        writing("x\n2\n", ", replace: true, password: secret, user: " + DB.name())
                .set("db", DB.urlWithNoLogin());
        assertThat(project.fault(FAILURE))
                .contains("permission denied for table t. Grant that")
                .hasLineCount(1);
        assertThat(rows()).containsExactly("1");

        try (ServerSocket silent = new ServerSocket(0, 1, InetAddress.getAllByName("127.0.0.1")[0])) {
            String url = "jdbc:postgresql://127.0.0.1:" + silent.getLocalPort() + "/db";
            assertThat(project.set("db", url + "?loginTimeout=0.1").failure())
                    .contains("cannot connect to " + url + ": ")
                    .hasLineCount(1);
        }
        project.set("db", DB.url());
        assertThat(project.reading("{jdbc: '${db}', table: T}").mistake())
                .contains("relation \"T\" does not exist", "letter case");
        assertThat(project.reading("{jdbc: '${db}', query: 'SELECT 1 AS a, 2 AS a'}")
                        .mistake())
                .contains("two columns are named 'a'");
        assertThat(project.reading("{jdbc: '${db}', query: 'SELECT x FROM t FOR UPDATE'}")
                        .failure())
                .contains("read-only");
        assertThat(project.reading("{jdbc: '${db}'}").mistake()).contains("either 'table' or 'query'");
    }
}
