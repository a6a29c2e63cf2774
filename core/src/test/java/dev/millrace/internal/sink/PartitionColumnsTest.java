package dev.millrace.internal.sink;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.error.MillraceException;
import dev.millrace.testing.PartitionCase;
import dev.millrace.testing.Project;
import dev.millrace.testing.ProjectTest;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.FieldSource;

public class PartitionColumnsTest extends ProjectTest {
    private Project partitioning(String query) {
        return project.parquet("in.parquet", query)
                .pipeline("tables: {result: {read: in.parquet, write: {path: out/, partition_by: [k]}}}");
    }

    private List<String> readBack(String read, String steps) {
        project.pipeline("tables: {back: {read: " + read + ", steps: [" + steps + "], write: back.csv}}")
                .run();
        return project.lines("back.csv");
    }

    @ParameterizedTest
    @FieldSource("dev.millrace.testing.PartitionCase#ALL")
    void aFolderReadsBackAsItWasWritten(PartitionCase written) {
        written.in(project).run(2);

        project.pipeline("tables: {back: {read: out/, write: back.parquet}}").run();

        assertThat(project.sql("FROM 'back.parquet' ORDER BY i")).isEqualTo(project.sql(written.rows()));
        assertThat(project.text("SELECT column_type FROM (DESCRIBE 'back.parquet')"))
                .containsExactly(written.type(), "INTEGER");
    }

    @Test
    void aGlobOrADeclaredTypeStillWorksAndGroupsStayApart() {
        partitioning("FROM (VALUES ('007', 1), ('7', 2), ('12', 4)) v(k, x)").run();
        String sums = "group_by: [k], summarise: {x: sum(x)}, arrange: [k]";

        assertThat(readBack("'out/*/*.parquet'", sums)).containsExactly("k,x", "007,1", "12,4", "7,2");
        assertThat(readBack("{path: out/, types: {k: integer}}", sums)).containsExactly("k,x", "7,3", "12,4");
        assertThat(readBack("'out/k=7/'", "")).containsExactly("x", "2");
    }

    @Test
    void onlyValuesThatWouldBeMisreadAddAFolder() {
        partitioning("FROM (VALUES ('2024', 1), ('7', 2)) v(k, x)").run();
        assertThat(project.filesIn("out").stream().map(file -> file.split("/", -1)[0]))
                .containsExactly(".millrace-output", "k=2024", "k=7");

        partitioning("SELECT '01' AS k, 1 AS x").run();
        assertThat(project.filesIn("out").stream().map(file -> file.split("/", -1)[0]))
                .containsExactly(".millrace-output", "k=01", "k=no-rows");
    }

    @Test
    void timesKeepTheirClockOrTheirInstantInAnotherZone() {
        project.parquet(
                        "in.parquet",
                        "SELECT TIMESTAMP '2024-07-01 09:30' AS clock, TIMESTAMPTZ '2024-11-03 05:30:00Z' AS instant, 1 AS x")
                .pipeline("""
                        timezone: America/New_York
                        tables: {result: {read: in.parquet, write: {path: out/, partition_by: [clock, instant]}}}
                        """)
                .run();

        assertThat(readBack("out/", ""))
                .containsExactly("clock,instant,x", "2024-07-01T09:30:00Z,2024-11-03T05:30:00Z,1");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            ''                           | nullif(k, '')
            '__HIVE_DEFAULT_PARTITION__' | would be read as null
            repeat('x', 300)             | too long
            """)
    void aValueThatNoFolderCanNameIsRefused(String value, String message) {
        assertThat(partitioning("FROM (VALUES ('a', 1), (" + value + ", 2)) v(k, x)")
                        .failure())
                .contains("pipeline.yaml:1:", "in.parquet, row 2", message);
    }

    @Test
    void aColumnThatNoFolderCanNameIsRefused() {
        assertThat(partitioning("SELECT [1] AS k, 1 AS x").mistake()).contains("'k' is integer[]", "Make it text");
        assertThat(project.file("data.csv", "é,É\n1,2\n")
                        .pipeline("tables: {result: {read: data.csv, write: {path: out/, partition_by: [é]}}}")
                        .mistake())
                .contains("ignores case");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {"version":3,"columns":[]}
            {"version":2,"columns":[{"name":"k"}]}
            {"version":2,"columns":[{"name":"k","type":"INT) + (1"}]}
            {"version":2,"columns":[{"name":"k","type":"INT --"}]}
            not JSON
            """)
    void aMarkerThatCannotBeUnderstoodStopsTheRead(String marker) {
        partitioning("SELECT 1 AS k, 1 AS x").run();

        assertThat(project.file("out/.millrace-output", marker)
                        .pipeline("tables: {back: {read: out/, write: back.csv}}")
                        .fault(MillraceException.Kind.FAILURE))
                .contains(".millrace-output is damaged, or is from a later version");
    }
}
