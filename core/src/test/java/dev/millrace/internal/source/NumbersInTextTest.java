package dev.millrace.internal.source;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.error.MillraceException;
import dev.millrace.testing.ProjectTest;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Long integers, codes, money and the words for null. In the tables of cases, ~ separates the values of one column. */
public class NumbersInTextTest extends ProjectTest {
    private static final String LONG = "9007199254740993";

    private void column(String values) {
        project.file("data.tsv", "k\tv\nk\t" + values.replace("~", "\nk\t") + "\n");
    }

    /** Unlike {@code project.failure()}, this allows for the output of an earlier run. */
    private String failure(String read) {
        return project.reading(read).fault(MillraceException.Kind.FAILURE);
    }

    private void gives(String read, String type, String values) {
        project.pipeline("tables: {result: {read: " + read + ", write: out/result.parquet}}")
                .run();
        assertThat(project.text("SELECT typeof(v), coalesce(v::VARCHAR, '') FROM 'out/result.parquet'"))
                .containsExactlyInAnyOrderElementsOf(Stream.of(values.split("~", -1))
                        .map(value -> type + "|" + value)
                        .toList());
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "1234567890123456789~7.0~-8.000~9.~.0 | BIGINT | 1234567890123456789~7~-8~9~0",
                "1234567890123456789.0~1234567890123456790.00 | BIGINT | 1234567890123456789~1234567890123456790",
                "-9007199254740993~7,0 | BIGINT | -9007199254740993~7",
                "9,007,199,254,740,993~7.0 | BIGINT | 9007199254740993~7",
                "123456789012345678901~7.0 | DECIMAL(38,0) | 123456789012345678901~7",
                "9007199254740992~0.5 | DOUBLE | 9007199254740992.0~0.5",
                "12345678901234567000.0~0.5 | DOUBLE | 1.2345678901234567e+19~0.5",
                "7.0~8 | DOUBLE | 7.0~8.0",
                "12E3~120e2~450 | VARCHAR | 12E3~120e2~450",
                "12E3~0.5 | DOUBLE | 12000.0~0.5",
                "12E3~1.234 | DOUBLE | 12000.0~1.234",
                "1e+05~3 | DOUBLE | 100000.0~3.0",
                "1.5E3~3 | DOUBLE | 1500.0~3.0",
                "$1,200.50~-$3.25~($10.00)~$-1~$ (2.5)~(4)~ $-  ~$.5~6 | DOUBLE | 1200.5~-3.25~-10.0~-1.0~-2.5~-4.0~0.0~0.5~6.0",
                "3,25 €~-1.200,00\u00a0€~(2 €)~1.500 € | DOUBLE | 3.25~-1200.0~-2.0~1500.0",
                "+$1.50~$+2~-$3 | DOUBLE | 1.5~2.0~-3.0",
                "+3,25 €~-1,50 € | DOUBLE | 3.25~-1.5",
                "£1,200~£15 | BIGINT | 1200~15",
                "R$ 1.200,50 | DOUBLE | 1200.5",
                "$5~€5 | VARCHAR | $5~€5",
                "(5)~6 | VARCHAR | (5)~6",
                "$5~$$ | VARCHAR | $5~$$",
                "$5~(-$5) | VARCHAR | $5~(-$5)",
                "1~N/A~n/a~#N/A~NULL~null~\\N | BIGINT | 1~~~~~~",
                "2024-01-02~NULL~\\N | DATE | 2024-01-02~~",
                "true~n/a~null | BOOLEAN | true~~",
                "Ann~NULL~N/A | VARCHAR | Ann~NULL~N/A"
            })
    void aColumnHasTheTypeThatKeepsItsValues(String values, String type, String read) {
        column(values);
        gives("data.tsv", type, read);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "decimal(8,2) | $1,200.50~($10.00)~#N/A | DECIMAL(8,2) | 1200.50~-10.00~",
                "integer | (5)~NULL | BIGINT | -5~",
                "double | 12E3 | DOUBLE | 12000.0",
                "double | 9007199254740993~0.5 | DOUBLE | 9007199254740992.0~0.5",
                "text | 9007199254740993~NaN | VARCHAR | 9007199254740993~NaN",
                "date(%d/%m/%Y) | 01/02/2024~\\N | DATE | 2024-02-01~"
            })
    void aDeclaredTypeTakesThemToo(String declared, String values, String type, String read) {
        column(values);
        gives("{path: data.tsv, types: {v: '" + declared + "'}}", type, read);
    }

    @ParameterizedTest
    @ValueSource(strings = {"NaN", "1.8E+17", "0.5", "1.234", "-Inf"})
    void aLongIntegerBesideADoubleIsNamed(String other) {
        column("5~" + LONG + "~" + other);
        assertThat(failure("{path: data.tsv, bad_rows: reject}"))
                .startsWith("data.tsv:3: the value '" + LONG + "' in the column 'v' is an integer above 2^53")
                .contains("'types'");
        gives("{path: data.tsv, missing: ['" + other + "']}", "BIGINT", "5~" + LONG + "~");
    }

    @Test
    void anotherFileDoesNotRoundALongInteger() {
        project.file("long.csv", "v\n" + LONG + "\n")
                .file("whole.jsonl", "{\"v\": 7.0}\n")
                .file("half.csv", "v\n0.5\n")
                .parquet("long.parquet", "SELECT unnest([1, -" + LONG + "]) AS v")
                .parquet("wide.parquet", "SELECT " + LONG + "::DECIMAL(38,0) AS v")
                .parquet("short.parquet", "SELECT 9007199254740992 AS v")
                .parquet("half.parquet", "SELECT 0.5::DOUBLE AS v");

        gives("[long.csv, whole.jsonl]", "BIGINT", LONG + "~7");
        gives("[short.parquet, half.parquet]", "DOUBLE", "9007199254740992.0~0.5");
        for (String half : new String[] {"half.csv", "half.parquet"}) {
            assertThat(failure("[long.csv, " + half + "]")).startsWith("long.csv:2: the value '" + LONG);
            assertThat(failure("[long.parquet, " + half + "]")).startsWith("long.parquet, row 2: the value '-" + LONG);
            assertThat(failure("[wide.parquet, " + half + "]")).startsWith("wide.parquet, row 1: the value '" + LONG);
        }
    }

    @Test
    void aFolderDoesNotRoundALongInteger() {
        project.file("in/v=" + LONG + "/a.csv", "k\n1\n").file("in/v=7.0/a.csv", "k\n2\n");
        gives("in", "BIGINT", LONG + "~7");

        project.file("in/b.csv", "k,v\n3,0.5\n");
        assertThat(failure("in")).startsWith("the folder of in/v=" + LONG + "/a.csv: the value");
    }

    @Test
    void jsonSaysWhatIsANumber() {
        project.file("a.jsonl", "{\"v\": 12E3}\n{\"v\": \"N/A\"}\n");
        gives("a.jsonl", "DOUBLE", "12000.0~");
        project.file("a.jsonl", "{\"v\": \"$5\"}\n");
        gives("a.jsonl", "VARCHAR", "$5");
        project.file("a.jsonl", "{\"v\": 7.000}\n{\"v\": " + LONG + "}\n");
        gives("a.jsonl", "BIGINT", "7~" + LONG);
        project.file("a.jsonl", "{\"v\": 1e3}\n{\"v\": " + LONG + "}\n");
        assertThat(failure("a.jsonl")).startsWith("a.jsonl:2: the value '" + LONG);
    }

    @Test
    void aPropertyOfShapesIsNotRoundedEither() {
        String shapes = "{\"type\": \"FeatureCollection\", \"features\": [%s, %1$s]}"
                .formatted("{\"type\": \"Feature\", \"geometry\": null, \"properties\": {\"v\": %s}}");
        project.file("a.geojson", shapes.formatted(LONG, "7.0"));
        gives("a.geojson", "BIGINT", LONG + "~7");
        project.file("a.geojson", shapes.formatted(LONG, "7.5"));
        assertThat(failure("a.geojson")).contains("a.geojson", "'v' is an integer above 2^53");
    }

    @Test
    void twoCurrenciesAreNeverAddedUp() {
        project.file("in/a.csv", "v\n$5\n").file("in/b.csv", "v\n€6\n");
        gives("in", "VARCHAR", "$5~€6");
        assertThat(failure("{path: in, types: {v: double}}")).contains("$ in in/a.csv and € in in/b.csv");
    }

    @Test
    void anAmountThatReadsTwoWaysIsRefused() {
        column("1.200 €");
        assertThat(failure("data.tsv")).startsWith("data.tsv:2: the value '1.200 €'");
        gives("{path: data.tsv, decimal: ','}", "BIGINT", "1200");
    }
}
