package dev.millrace.internal.source.json;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.testing.ProjectTest;
import java.util.List;
import org.junit.jupiter.api.Test;

public class JsonRowsTest extends ProjectTest {
    @Test
    void keysAreColumnsAndTypesComeFromEveryLine() {
        project.file("data.jsonl", """
                        \uFEFF{"id": 1, "zip": "10001", "x": 1.234, "at": "2024-01-02T03:04:05+01:00", "tags": [1, {"a": "b"}]}\r

                        {" ID ": 2, "x": NaN, "zip": "", "at": null, "late": true}
                        {"id": 3, "x": "-Infinity", "zip": null, "at": "31 Jan 2024"}""").reading("data.jsonl").gives("""
                        id,zip,x,at,tags,late
                        1,10001,1.234,2024-01-02T02:04:05Z,"[1, {""a"": ""b""}]",
                        2,"",NaN,,,true
                        3,,-Infinity,2024-01-31T00:00:00Z,,""");
    }

    @Test
    void aStringIsANumberOnlyIfItIsDeclaredOne() {
        project.file("data.ndjson", "{\"a\": \"1.50\", \"b\": \"1.50\", \"c\": \"true\"}\n")
                .pipeline("""
                        tables:
                          result:
                            read: {path: data.ndjson, types: {b: double}}
                            steps: [mutate: {c: typeof(c)}]
                            write: out/result.csv
                        """)
                .gives("a,b,c\n1.50,1.5,VARCHAR");
    }

    @Test
    void whatMillraceWritesItReadsBack() {
        String rows = "SELECT * FROM (VALUES (1, 'a \"b\",' || chr(10) || chr(0), 'inf'::DOUBLE, DATE '2024-01-02'),"
                + " (NULL, NULL, NULL, NULL), (3, '', 0.1, NULL)) t(i, s, x, d)";
        project.parquet("a.parquet", rows)
                .pipeline("tables: {a: {read: a.parquet, write: a.jsonl}}")
                .run();
        project.file("none.jsonl", "")
                .pipeline("tables: {b: {read: '*.jsonl', write: b.parquet}}")
                .run();
        assertThat(project.sql("FROM 'b.parquet'")).isEqualTo(project.sql(rows));
    }

    @Test
    void eachBadLineIsNamed() {
        List<String> lines = List.of(
                "{\"n\": 1}",
                "{\"n\": 2",
                "[3]",
                "{\"n\": 4} {\"n\": 5}",
                "{\"n\": 6, \"N\": 7}",
                "{\"n\": 8.5}",
                "{\"n\": " + "[".repeat(100_000) + "}",
                "{\"s\": \"\\ud800\"}",
                "\u001e0",
                "{\"n\": 9}");
        project.file("data.jsonl", String.join("\n", lines)).reading("data.jsonl");
        assertThat(project.failure()).startsWith("data.jsonl:2: the line is not a JSON object");

        project.reading("{path: data.jsonl, types: {n: integer}, bad_rows: reject}")
                .gives("n\n1\n9");
        assertThat(project.text("SELECT line FROM 'rejects/pipeline/result.csv'"))
                .containsExactly("2", "3", "4", "5", "6", "7", "8", "9");
        assertThat(project.text("SELECT reason FROM 'rejects/pipeline/result.csv' WHERE line = 7"))
                .singleElement()
                .asString()
                .contains("200 deep");
    }
}
