package dev.millrace.internal.sink;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.error.MillraceException;
import dev.millrace.testing.Project;
import dev.millrace.testing.ProjectTest;
import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

public class WritingTest extends ProjectTest {
    @BeforeEach
    void writeData() {
        project.file(
                "data.csv", "g,x,t\na/b,1.5,2024-01-01 00:00\n007,NaN,\n,,2024-06-01 12:30\n007,4,2024-01-02 00:00\n");
    }

    private Project writing(String write) {
        return project.pipeline("tables: {result: {read: data.csv, write: " + write + "}}");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "out/r.csv",
                "out/r.csv.gz",
                "out/r.parquet",
                "out/r/",
                "{path: out/r/, partition_by: [g]}",
                "{path: out/r/, partition_by: [t, g]}"
            })
    void whatIsWrittenReadsBackTheSame(String write) {
        String path = write.replaceAll(".*path: |,.*", "");
        for (long blockRows : new long[] {Project.DEFAULT, 1}) {
            writing(write).run(blockRows);
            project.pipeline("tables: {result: {read: " + path + ", steps: [{select: [g, x, t]}], write: back.csv}}")
                    .run();

            assertThat(project.lines("back.csv"))
                    .containsExactlyInAnyOrder(
                            "g,x,t",
                            "a/b,1.5,2024-01-01T00:00:00Z",
                            "007,NaN,",
                            ",,2024-06-01T12:30:00Z",
                            "007,4.0,2024-01-02T00:00:00Z");
        }
    }

    @Test
    void oldTimestampsKeepTheSecondsOfTheirOffsetsAndTheirEra() {
        project.parquet("data.parquet", """
                FROM (VALUES (TIMESTAMPTZ '1800-01-01 00:00:00+00', TIMESTAMP_NS '1800-01-01 00:00:00.000000001'),
                  ('0044-03-15 (BC) 12:00:00.5+00', '2024-07-01 12:00:00'), ('0001-01-01 00:00:00+00', NULL),
                  ('-infinity', '1970-01-01 00:59:59.999999999')) v(a, b)""");
        String copy = "tables: {result: {read: data.parquet, write: out/result.csv}}";

        project.pipeline(copy).gives("""
                a,b
                1800-01-01T00:00:00Z,1800-01-01T00:00:00.000000001Z
                -0043-03-15T12:00:00.5Z,2024-07-01T12:00:00Z
                0001-01-01T00:00:00Z,
                -infinity,1970-01-01T00:59:59.999999999Z
                """);
        project.pipeline("timezone: Europe/London\n" + copy).gives("""
                a,b
                1799-12-31T23:58:45-00:01:15,1800-01-01T00:00:00.000000001-00:01:15
                -0043-03-15T11:58:45.5-00:01:15,2024-07-01T12:00:00+01:00
                0000-12-31T23:58:45-00:01:15,
                -infinity,1970-01-01T00:59:59.999999999+01:00
                """);
    }

    @Test
    void csvLosesEmptyTextAndRowsOfNullsWhichJsonLinesKeeps() {
        project.parquet("in.parquet", "FROM (VALUES (1, ''), (NULL, NULL), (NULL, ''), (2, 'a')) v(x, s)")
                .pipeline("tables: {a: {read: in.parquet, write: r.csv}, b: {from: a, write: r.jsonl}}")
                .run();

        project.reading("r.csv").givesInOrder("x,s\n1,\n2,a\n");
        project.reading("r.jsonl").givesInOrder("x,s\n1,\"\"\n,\n,\"\"\n2,a\n");
    }

    @Test
    void aFolderWithColumnsOfNoTypeReadsBack() {
        project.pipeline("""
                tables:
                  a:
                    read: data.csv
                    steps: [summarise: {n: count(*)}, mutate: {e: "null", l: "[null]", s: "{'it''s \\"(': null}", r: "row(1, 2)"}]
                    write: r/
                """).run();

        project.pipeline("tables: {result: {read: r/, steps: [select: [n, e, l]], write: out/result.csv}}")
                .gives("n,e,l\n4,,[NULL]\n");
    }

    @Test
    void parquetLosesNoPartOfAnInterval() {
        project.pipeline(
                        "tables: {result: {read: data.csv, steps: [{summarise: {gap: min(t) - max(t) - to_microseconds(1)}}], write: r.parquet}}")
                .run();

        assertThat(project.text("SELECT gap::INTERVAL = -INTERVAL '152 days 12:30:00.000001' FROM 'r.parquet'"))
                .containsExactly("true");
    }

    @Test
    void jsonLinesAreValidJson() {
        writing("out/r.jsonl")
                .atEachBlockSize(() -> assertThat(project.lines("out/r.jsonl"))
                        .containsExactly(
                                "{\"g\":\"a/b\",\"x\":1.5,\"t\":\"2024-01-01T00:00:00Z\"}",
                                "{\"g\":\"007\",\"x\":\"NaN\",\"t\":null}",
                                "{\"g\":null,\"x\":null,\"t\":\"2024-06-01T12:30:00Z\"}",
                                "{\"g\":\"007\",\"x\":4.0,\"t\":\"2024-01-02T00:00:00Z\"}"));
    }

    @Test
    void nanInsideAListOrAStructIsAStringAndAllElseIsAsItWas() {
        project.parquet("in.parquet", """
                        SELECT ['NaN'::DOUBLE, 1.5, '-inf', NULL] AS "NaN", 'a",NaN,\\' AS t, MAP {'k': 'inf'::FLOAT} AS m,
                          {'x': 'NaN'::DOUBLE, 's': '[Infinity]', 'd': 12345678901234567890.123456789} AS s, 'NaN' AS last""")
                .pipeline("tables: {result: {read: in.parquet, write: r.jsonl}}")
                .run();

        assertThat(project.lines("r.jsonl")).containsExactly("""
                {"NaN":["NaN",1.5,"-Infinity",null],"t":"a\\",NaN,\\\\","m":{"k":"Infinity"},\
                "s":{"x":"NaN","s":"[Infinity]","d":12345678901234567890.123456789},"last":"NaN"}""");
    }

    @ParameterizedTest
    @ValueSource(strings = {"out/r.parquet", "out/r/"})
    void aSumIsA64BitIntegerAndOneThatDoesNotFitFailsWithItsCast(String path) {
        String sums = "tables: {result: {read: data.csv, steps: [summarise: {total: sum(x)}, mutate: {%s}], write: "
                + path + "}}";
        String file = "'" + (path.endsWith("/") ? path + "*.parquet" : path) + "'";
        project.file("data.csv", "x\n9223372036854775807\n1\n");

        assertThat(project.pipeline(sums.formatted("one: 1")).failure())
                .contains("'total'", "9223372036854775808", "64 bits", "total::decimal(38,0)");
        assertThat(project.pipeline(sums.formatted("sums: '[total]', total: 0")).failure())
                .contains("'sums'", "sums::DECIMAL(38,0)[]");

        project.pipeline(sums.formatted("total: 'total::decimal(38,0)'")).run();
        assertThat(project.text("FROM " + file)).containsExactly("9223372036854775808");

        project.file("data.csv", "x\n9223372036854775806\n1\n").pipeline(sums.formatted("sums: '[total]'"));
        project.atEachBlockSize(() -> assertThat(project.text("SELECT total, typeof(total), typeof(sums) FROM " + file))
                .containsExactly("9223372036854775807|BIGINT|BIGINT[]"));
    }

    @Test
    void integersThatWereReadWithOver64BitsAreKeptBesideASum() {
        project.file("data.csv", "id,x\n1,2\n123456789012345678901234567890,3\n1,4\n")
                .pipeline("""
                tables:
                  ids: {read: data.csv, steps: [rename: {who: id}]}
                  result: {from: ids, steps: [group_by: [who], summarise: {total: sum(x)}], write: r.parquet}
                """);

        project.atEachBlockSize(() -> assertThat(project.text("SELECT *, typeof(total) FROM 'r.parquet' ORDER BY 1"))
                .containsExactly("1|6|BIGINT", "123456789012345678901234567890|3|BIGINT"));
    }

    @Test
    void oneParquetFileFromManyPartsKeepsItsTypesOrderAndFilters() {
        String rows = "SELECT i, 'w' || i % 50 AS word, [i, NULL] AS list, {'a': i} AS struct FROM range(30000) t(i)";
        project.parquet("in.parquet", rows)
                .pipeline(
                        "tables: {result: {read: in.parquet, steps: [{mutate: {big: i::hugeint}}, {arrange: [i desc]}], write: r.parquet}}")
                .run(4000);

        assertThat(project.text("SELECT count(DISTINCT row_group_id) > 2 FROM parquet_metadata('r.parquet')"))
                .containsExactly("true");
        assertThat(project.text("SELECT * EXCLUDE (big) FROM 'r.parquet'"))
                .isEqualTo(project.text(rows + " ORDER BY i DESC"));
        assertThat(project.text("SELECT count(*), typeof(first(big)) FROM 'r.parquet' WHERE word = 'w7'"))
                .containsExactly("600|BIGINT");
    }

    @Test
    void aFolderLosesThePartitionsThatAreGoneAndKeepsItsColumnsWhenEmpty() {
        writing("{path: out/r/, partition_by: g}").run();
        project.file("data.csv", "g,x\nnew,1\n").run();
        assertThat(project.text("SELECT g, x FROM 'out/r/**/*.parquet'")).containsExactly("new|1");

        project.file("data.csv", "g,x\n").run();
        assertThat(project.text("SELECT column_name FROM (DESCRIBE FROM 'out/r/**/*.parquet')"))
                .containsExactly("g", "x");
    }

    @Test
    void aFolderThatHoldsAnythingElseIsLeftAlone() {
        writing("out/r/").run();
        project.file("out/r/notes.txt", "mine").file("other/part-0.parquet", "mine");

        assertThat(project.fault(MillraceException.Kind.MISTAKE)).contains("notes.txt", "did not write");
        assertThat(writing("other/").fault(MillraceException.Kind.MISTAKE)).contains("part-0.parquet", "did not write");
        assertThat(project.path("out/r/notes.txt")).hasContent("mine");
    }

    @Test
    void anInputIsNeverReplacedNorIsAnOutputRead() throws IOException {
        Files.createSymbolicLink(project.path("link.csv"), project.path("data.csv"));

        assertThat(writing("data.csv").mistake()).contains("never replaces an input");
        assertThat(writing("link.csv").mistake()).contains("never replaces an input");
        assertThat(project.pipeline("tables: {a: {read: 'd*.csv', write: done.csv}}")
                        .mistake())
                .contains("also read, by 'd*.csv'");
        assertThat(project.pipeline("tables: {a: {read: data.csv, write: out/}, b: {from: a, write: out/b.csv}}")
                        .mistake())
                .contains("overlaps");
    }

    @Test
    void aRunThatFailsChangesNoOutput() {
        project.pipeline(
                        "tables: {a: {read: data.csv, write: a.csv}, b: {from: a, steps: [{mutate: {n: g::integer}}], write: b.csv}}")
                .file("a.csv", "old");

        project.fault(MillraceException.Kind.FAILURE);

        assertThat(project.path("a.csv")).hasContent("old");
        assertThat(project.path("b.csv")).doesNotExist();
    }

    @Test
    void partsWithAndWithoutNullsMakeOneParquetFile() {
        project.parquet("in/a.parquet", "SELECT 1 AS x")
                .parquet("in/b.parquet", "SELECT unnest([2, NULL]) AS x")
                .pipeline("tables: {result: {read: in/, write: out/result.parquet}}");

        project.atEachBlockSize(() -> assertThat(project.text("SELECT count(*), sum(x) FROM 'out/result.parquet'"))
                .containsExactly("3|3"));
    }
}
