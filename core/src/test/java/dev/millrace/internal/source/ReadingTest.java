package dev.millrace.internal.source;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.error.MillraceException;
import dev.millrace.testing.ProjectTest;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

public class ReadingTest extends ProjectTest {
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "1;-2;NA; 3 | BIGINT | 1;-2;;3",
                "1;7.6 | DOUBLE | 1.0;7.6",
                "1;NaN;-Inf;1e3 | DOUBLE | 1.0;NaN;-Infinity;1000.0",
                "1;99999999999999999999 | HUGEINT | 1;99999999999999999999",
                "10001;00501 | VARCHAR | 10001;00501",
                "+447911123456 | VARCHAR | +447911123456",
                "1_000;0x10 | VARCHAR | 1_000;0x10",
                "NO;NA | VARCHAR | NO;NA",
                "true;FALSE;NA | BOOLEAN | true;false;",
                "2024-01-02;NA | DATE | 2024-01-02;",
                "2024-01-02;2024-02-30 | VARCHAR | 2024-01-02;2024-02-30",
                "24-01-02 | VARCHAR | 24-01-02",
                "1800-01-01T00:00:00-00:01:15 | TIMESTAMP WITH TIME ZONE | 1800-01-01T00:01:15Z",
                "2024-01-01T10:00+99 | VARCHAR | 2024-01-01T10:00+99",
                "9999-12-31;2024-01-01 00:00 | TIMESTAMP WITH TIME ZONE | 9999-12-31T00:00:00Z;2024-01-01T00:00:00Z",
                "9999-12-31;2024-01-01 00:00:00.000000001 | VARCHAR | 9999-12-31;2024-01-01 00:00:00.000000001",
                "2024-01-02;2024-01-02 13:45+01 | TIMESTAMP WITH TIME ZONE | 2024-01-02T00:00:00Z;2024-01-02T12:45:00Z",
                "2024-01-02T00:00:00.123456789Z | TIMESTAMPTZ_NS | 2024-01-02T00:00:00.123456789Z"
            })
    void typesComeFromEveryValue(String values, String type, String written) {
        project.file("data.csv", "k,v\nk," + values.replace(";", "\nk,") + "\n")
                .steps("mutate: {k: typeof(v)}")
                .run();

        assertThat(project.lines("out/result.csv").stream().skip(1))
                .containsExactlyElementsOf(Stream.of(written.split(";", -1))
                        .map(value -> type + "," + value)
                        .toList());
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "integer | 007 | 7",
                "integer | 7.00 | 7",
                "text | NA | NA",
                "double | NA |",
                "decimal(5,2) | 1.5 | 1.50",
                "boolean | yes | true",
                "date(%d/%m/%Y) | 01/02/2024 | 2024-02-01",
                "timestamp | 2024-07-01 12:00 | 2024-07-01T12:00:00+02:00",
                "timestamp | 2024-07-01 12:00:00.000000001 | 2024-07-01T12:00:00.000000001+02:00",
                "timestamp(%Y%m%d%H%M) | 202401011200 | 2024-01-01T12:00:00+01:00",
                "timestamp(%Y-%m-%d %H:%M %z) | 2024-01-01 12:00 +0300 | 2024-01-01T10:00:00+01:00",
                "timestamp(%Y-%m-%d %H:%M:%S.%n) | 2024-01-01 12:00:00.123456789 | 2024-01-01T12:00:00.123456789+01:00",
                "epoch_s | 1700000000.25 | 2023-11-14T23:13:20.25+01:00",
                "epoch_s | 1700000000.000000001 | 2023-11-14T23:13:20.000000001+01:00",
                "epoch_ms | -1 | 1970-01-01T00:59:59.999+01:00",
                "epoch_us | 1 | 1970-01-01T01:00:00.000001+01:00",
                "epoch_ns | 1700000000000000001 | 2023-11-14T23:13:20.000000001+01:00"
            })
    void declaredTypesConvertInThePipelinesZone(String type, String value, String written) {
        project.file("data.csv", "k,v\n1," + value + "\n")
                .pipeline("timezone: Europe/Paris\ntables: {result: {read: {path: data.csv, types: {v: '" + type
                        + "'}}, write: out/result.csv}}")
                .run();

        assertThat(project.lines("out/result.csv")).containsExactly("k,v", "1," + Objects.toString(written, ""));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "integer | 7.6",
                "integer | 1e3",
                "integer | 99999999999999999999",
                "decimal(5,2) | 1.234",
                "decimal(5,2) | 1000",
                "double | 1e999",
                "double | 1_0",
                "boolean | maybe",
                "date | 2024-01-02 13:45",
                "date(%Y%m%d %H) | 20240102 13",
                "timestamp | 2024-13-01",
                "timestamp(%Y) | x",
                "epoch_s | 1700000000000",
                "epoch_ns | 1.5",
                "date(%d/%m/%Y) | 01/02/24",
                "date(%d/%m/%Y) | epoch"
            })
    void aValueThatWouldChangeIsRefusedWithItsLine(String type, String value) {
        project.file("data.csv", "note,v\n\"two\nlines\",\n\nlast," + value + "\n")
                .reading("{path: data.csv, types: {v: '" + type + "'}}");

        assertThat(project.failure())
                .startsWith("data.csv:5: the value '" + value + "' in the column 'v' does not fit its type, " + type);
    }

    @Test
    void filesAreMatchedByColumnNameAndTakenInOrderOfTheirNames() throws IOException {
        project.file("in/b.csv.gz", gzip("\uFEFF X ,id\r\n2.5,2\r\n"))
                .file("in/a.csv", "id,x,note\n1,1,\"a, \"\"b\"\"\"\n")
                .file("in/header-only.csv", "id,x\n")
                .parquet("in/deeper/c.parquet", "SELECT 3::INTEGER AS ID, 4::FLOAT AS x")
                .file("in/README.txt", "not data")
                .file("in/.hidden.csv", "id\n9\n")
                .file("in/_temporary/d.csv", "id\n9\n")
                .pipeline(
                        "tables: {result: {read: in, steps: [{mutate: {n: row_number() over ()}}], write: out/result.csv}}")
                .gives("id,x,note,n\n1,1.0,\"a, \"\"b\"\"\",1\n2,2.5,,2\n3,4.0,,3");
    }

    @Test
    void pathsStayText() {
        project.file("it's [old]/a*b?.csv", "x\n1\n")
                .file("it's [old]/axbx.csv", "x\n2\n")
                .file("it's [old]/sub/c.csv", "x\n3\n");

        project.reading("\"it's [old]/a*b?.csv\"").gives("x\n1");
        project.reading("\"it's [old]/a*.csv\"").gives("x\n1\n2");
        project.reading("[\"it's [old]/**/*.csv\", \"it's [old]/axbx.csv\"]").gives("x\n1\n2\n3");
    }

    @Test
    void missingValuesAreNullInEveryColumn() {
        project.file("a.csv", "n,r,s\n-999,-999.0,NA\n1,2.5,x\n")
                .parquet("b.parquet", "SELECT -999 AS n, 1.5::DOUBLE AS r, '-999' AS s")
                .reading("{path: [a.csv, b.parquet], missing: [NA, '-999']}")
                .gives("n,r,s\n,,\n1,2.5,x\n,1.5,");
    }

    @Test
    void parquetTakesDeclaredTypesJustAsStrictly() {
        project.parquet("a.parquet", "SELECT 1000::BIGINT AS t, 7.0::DOUBLE AS n, 5 AS file_row_number")
                .reading("{path: a.parquet, types: {t: epoch_ms, n: integer}}")
                .gives("t,n,file_row_number\n1970-01-01T00:00:01Z,7,5");

        project.parquet("a.parquet", "SELECT 1000::BIGINT AS t, unnest([7, 7.6])::DOUBLE AS n");
        assertThat(project.fault(MillraceException.Kind.FAILURE)).startsWith("a.parquet, row 2: the value '7.6'");
    }

    @Test
    void aParquetTimestampWithNoOffsetIsInThePipelinesZone() {
        project.parquet(
                        "a.parquet",
                        "SELECT TIMESTAMP '2024-07-01 12:00' AS t, TIMESTAMP_NS '2024-01-01 12:00:00.000000001' AS n")
                .pipeline("timezone: Asia/Kolkata\ntables: {result: {read: a.parquet, write: out/result.csv}}")
                .gives("t,n\n2024-07-01T12:00:00+05:30,2024-01-01T12:00:00.000000001+05:30");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "a,b~\"x~y\",2~1,2,3~ | data.csv:4: | 2 values",
                "a,b~1,2,~ | data.csv:2: | 2 values",
                "a,b~1,2~3~ | data.csv:3: | 2 values",
                "a,b~1,2~\"3,4~ | data.csv:3: | quote",
                "a,\"b~1,2~ | data.csv:1: | never closed",
                "a;b,c~1;2,3~ | data.csv:1: | delimiter",
                "name~Smith, John~Doe, Jane~ | data.csv:2: | skip",
                "`` | data.csv is empty | header"
            })
    void aBrokenFileIsNamedWithThePlaceAndTheRemedy(String text, String place, String words) {
        project.file("data.csv", text.replace('~', '\n')).reading("data.csv");

        assertThat(project.failure()).startsWith(place).contains(words);
    }

    @Test
    void damagedBytesAreRefused() throws IOException {
        project.file("a.csv", "shop,n\nok,1\nCafé,2\n".getBytes(StandardCharsets.ISO_8859_1))
                .reading("a.csv");
        assertThat(project.failure()).startsWith("a.csv:3:").contains("UTF-8");

        project.file("a.parquet", "PAR1 and no more").reading("a.parquet");
        assertThat(project.failure()).startsWith("a.parquet cannot be read as Parquet");

        byte[] whole =
                gzip("n\n" + IntStream.range(0, 100_000).mapToObj(n -> n + "\n").collect(joining()));
        project.file("a.csv.gz", Arrays.copyOf(whole, whole.length / 2)).reading("a.csv.gz");
        assertThat(project.failure()).startsWith("a.csv.gz").contains("complete");

        whole[whole.length - 6] ^= 1;
        assertThat(project.file("a.csv.gz", whole).failure()).startsWith("a.csv.gz cannot be read: Corrupt");
    }

    @Test
    void nanosecondsAndDistantYearsCannotShareADeclaredColumn() {
        project.file("a.csv", "t\n2024-01-01 00:00:00.000000001\n")
                .file("b.csv", "t\n9999-12-31\n")
                .reading("{path: '*.csv', types: {t: timestamp}}");

        assertThat(project.failure()).startsWith("b.csv has a time before 1678 or after 2261 in the column 't'");
    }

    @Test
    void lineEndingsMayBeMixedAndStayAsTheyAreInsideQuotes() {
        project.file("data.csv", "\r\na,b\n1,x\r\n2,\"y\r\nz\"\r3,w")
                .steps("mutate: {b: length(b)}")
                .gives("a,b\n1,1\n2,4\n3,1");
    }

    @Test
    void aFolderIsNeverReadInPart() {
        project.file("in/a.csv", "x\n1\n").file("in/b.csv.xz", "").reading("in");

        assertThat(project.mistake()).contains("in/b.csv.xz", "not supported");
    }

    @Test
    void columnsWithNoValuesFitAnyExpression() {
        project.file("data.csv", "#t,x\n")
                .steps(
                        "mutate: {later: t + interval 1 day, h: hour(t), y: x * 2}",
                        "summarise: {last: year(max(t)), n: count(*)}")
                .gives("last,n\n,0");
    }

    @Test
    void filesThatDisagreeOnATypeAreRefused() {
        project.parquet("a.parquet", "SELECT 1 AS x")
                .parquet("b.parquet", "SELECT 'one' AS x")
                .reading("'*.parquet'");

        assertThat(project.failure()).contains("'x' is text in b.parquet", "types");
    }

    private static byte[] gzip(String text) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (OutputStream gzip = new GZIPOutputStream(bytes)) {
            gzip.write(text.getBytes(UTF_8));
        }
        return bytes.toByteArray();
    }
}
