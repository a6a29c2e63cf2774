package dev.millrace.internal.database;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.testing.Project;
import dev.millrace.testing.ProjectTest;
import dev.millrace.testing.TestSchema;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tables in PostgreSQL that share rows, as partitions or by inheritance. */
class PartitionsTest extends ProjectTest {
    @RegisterExtension
    static final TestSchema DB = new TestSchema();

    @BeforeEach
    void createTables() {
        DB.sql("""
                CREATE TABLE whole (x int PRIMARY KEY, up int) PARTITION BY RANGE (x);
                CREATE TABLE low PARTITION OF whole FOR VALUES FROM (0) TO (10) PARTITION BY RANGE (x);
                CREATE TABLE lowest PARTITION OF low FOR VALUES FROM (0) TO (10);
                CREATE TABLE high PARTITION OF whole FOR VALUES FROM (10) TO (20);
                INSERT INTO whole VALUES (1), (11);
                CREATE TABLE mother (x int); CREATE TABLE father (x int);
                CREATE TABLE heir (PRIMARY KEY (x)) INHERITS (mother, father);
                INSERT INTO heir VALUES (1);
                CREATE VIEW seen AS TABLE whole""");
        project.set("db", DB.url()).file("data.csv", "x\n2\n");
    }

    private static String write(String table) {
        return "write: {jdbc: '${db}', table: " + table + ", replace: true}";
    }

    private Project writing(String table) {
        return project.pipeline("tables: {t: {read: data.csv, " + write(table) + "}}");
    }

    @ParameterizedTest
    @CsvSource({
        "whole, lowest, CASCADE",
        "whole, low, SET NULL",
        "low, whole, CASCADE",
        "lowest, low, SET DEFAULT",
        "mother, heir, CASCADE"
    })
    void aKeyToAnyTableThatSharesTheRowsIsFound(String written, String referred, String action) {
        DB.sql("CREATE TABLE other (x int CONSTRAINT tie REFERENCES " + referred + " ON DELETE " + action
                + "); INSERT INTO other VALUES (1)");

        assertThat(writing(written).mistake())
                .contains("would delete or change those of", ".other', through its foreign key tie.");
        assertThat(DB.sql("TABLE other")).containsExactly("1");
    }

    @Test
    void aKeyAmongTheRowsThatAreReplacedOrToASiblingDoesNoHarm() {
        DB.sql("ALTER TABLE whole ADD FOREIGN KEY (up) REFERENCES whole ON DELETE CASCADE");
        assertThat(writing("low").mistake()).contains("would delete or change");
        writing("whole").run();
        assertThat(DB.sql("SELECT x FROM whole")).containsExactly("2");

        DB.sql("""
                ALTER TABLE whole DROP CONSTRAINT whole_up_fkey; INSERT INTO whole VALUES (11);
                CREATE TABLE other (x int REFERENCES high ON DELETE CASCADE); INSERT INTO other VALUES (11)""");
        writing("low").file("data.csv", "x\n3\n").run();
        assertThat(DB.sql("SELECT x FROM whole UNION ALL TABLE other ORDER BY 1"))
                .containsExactly("3", "11", "11");
    }

    @ParameterizedTest
    @CsvSource({"whole, lowest", "lowest, whole", "mother, heir", "heir, mother", "mother, father"})
    void tablesThatShareRowsAreNotBothReadAndWrittenNorWrittenTwice(String one, String other) {
        assertThat(project.pipeline("tables: {t: {read: {jdbc: '${db}', table: " + one + "}, " + write(other) + "}}")
                        .mistake())
                .contains("is also read");
        assertThat(project.pipeline(
                                "tables: {a: {read: data.csv, " + write(one) + "}, b: {from: a, " + write(other) + "}}")
                        .mistake())
                .contains("is also written");
    }

    @Test
    void aViewReadsThePartitionsUnderItAndASiblingIsATableOfItsOwn() {
        String pipeline = "tables: {t: {read: {jdbc: '${db}', query: 'SELECT x + 14 AS x FROM %s WHERE x < 5'}, "
                + write("high") + "}}";
        assertThat(project.pipeline(pipeline.formatted("seen")).mistake()).contains("is also read");

        project.pipeline(pipeline.formatted("low")).run();
        assertThat(DB.sql("SELECT x FROM whole ORDER BY 1")).containsExactly("1", "15");
    }
}
