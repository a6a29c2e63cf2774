package dev.millrace.internal.source;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.error.MillraceException;
import dev.millrace.testing.ProjectTest;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorOutputStream;
import org.junit.jupiter.api.Test;

/** Which format a file is read in, and what is read of an archive. */
public class FormatsTest extends ProjectTest {
    private static final String ROWS = "id,x\n1,4\n2,6";
    private static final String POINT = "\"geometry\": {\"type\": \"Point\", \"coordinates\": [3, 4]}";

    @Test
    void txtAndDatAreDelimitedText() throws IOException {
        project.file("a.txt", "id|x\n1|4\n2|6\n").reading("a.txt").gives(ROWS);
        project.file("a.DAT", "id\tx\n1\t4\n2\t6\n").reading("a.DAT").gives(ROWS);
        project.file("a.txt.gz", gzip("id;x\n1;4\n2;6\n")).reading("a.txt.gz").gives(ROWS);
    }

    @Test
    void aFolderSkipsTxtButAGlobDoesNot() {
        project.file("in/more.txt", "id,x\n3,9\n");
        assertThat(project.reading("in").mistake()).contains("matches no data file", "/*.txt");
        project.file("in/a.dat", ROWS).reading("in").gives(ROWS);
        project.reading("{path: in, format: csv}").gives(ROWS);
        project.reading("in/*.txt").gives("id,x\n3,9");
    }

    @Test
    void bzip2IsReadToTheEndOfItsLastStream() throws IOException {
        ByteArrayOutputStream streams = new ByteArrayOutputStream();
        streams.write(bzip2("id,x\n1,4\n"));
        streams.write(bzip2("2,6\n"));
        byte[] whole = streams.toByteArray();
        project.file("cut.csv.bz2", Arrays.copyOf(whole, whole.length - 12));
        assertThat(project.reading("cut.csv.bz2").failure()).contains("cut.csv.bz2", "complete .bz2 file");
        project.file("a.csv.bz2", whole).reading("a.csv.bz2").gives(ROWS);
        project.file("a.bz2", whole).reading("a.bz2").gives(ROWS);
    }

    @Test
    void formatOverridesTheSuffix() throws IOException {
        assertThat(project.file("a.export", ROWS).reading("a.export").mistake()).contains("a.export", "format: csv");
        assertThat(project.reading("{path: a.export, format: xml}").mistake()).contains("'format' is one of csv");
        project.reading("{path: a.export, format: csv}").gives(ROWS);
        project.file("a.csv.gz", gzip("{\"id\": 1, \"x\": 4}\n{\"id\": 2, \"x\": 6}\n"))
                .reading("{path: a.csv.gz, format: jsonl}")
                .gives(ROWS);
        project.parquet("in/000000_0", "FROM (VALUES (1, 4), (2, 6)) t(id, x)")
                .reading("{path: in, format: parquet}")
                .gives(ROWS);
        project.file("a.zip", zip("rows", ROWS))
                .reading("{path: a.zip, format: csv}")
                .gives(ROWS);
    }

    @Test
    void whatEachFormatFoundIsReadBackFromTheCache() {
        project.file("in/a.tsv", "title\n\nid\tx\n1\t4\n")
                .file("in/b.json", "[{\"id\": 2, \"x\": 6}]")
                .file("in/c.jsonl", "{\"id\": 3, \"x\": 8}")
                .reading("in")
                .run();

        assertThat(project.run().tasksRun()).isZero();
        assertThat(project.lines("out/result.csv")).containsExactly("id,x", "1,4", "2,6", "3,8");
    }

    @Test
    void aResultForOneFormatIsNotTakenForAnother() {
        project.file("a.geojson", "{\"type\": \"Feature\", " + POINT + "}")
                .reading("a.geojson")
                .run();

        assertThat(project.reading("{path: a.geojson, format: parquet}").fault(MillraceException.Kind.FAILURE))
                .contains("cannot be read as Parquet");
    }

    @Test
    void jsonMayHoldLinesOrAnArray() throws IOException {
        String lines = "{\"id\": 1, \"x\": 4}\n{\"id\": 2, \"x\": 6}\n";
        String array = "\uFEFF [\n {\n  \"id\": 1,\n  \"x\": 4\n },\n {\"x\": 6, \"id\": 2}\n]\n";
        project.file("a.json", lines).reading("a.json").gives(ROWS);
        project.file("b.json", array).reading("b.json").gives(ROWS);
        project.file("in/a.json.gz", gzip(lines))
                .file("in/b.json.bz2", bzip2(array))
                .file("in/c.json", "[]")
                .file("in/d.json", "")
                .pipeline("tables: {t: {read: in, steps: [summarise: {x: sum(x)}], write: out/result.csv}}")
                .gives("x\n20");
    }

    @Test
    void anArrayKeepsDigitsAndNestedValues() {
        project.file("a.json", "[{\"id\": 9007199254740993, \"s\": \"a\\nb\", \"x\": NaN, \"o\": {\"k\": [1.50]}}]")
                .pipeline("tables: {t: {read: a.json, steps: [mutate: {s: length(s)}], write: out/result.csv}}")
                .gives("id,s,x,o\n9007199254740993,3,NaN,\"{\"\"k\"\":[1.50]}\"");
    }

    @Test
    void anArrayOnOneLineMayBeLongerThanARow() {
        String padding = "p".repeat(1000);
        project.file(
                        "a.json",
                        IntStream.rangeClosed(1, 20_000)
                                .mapToObj(i -> "{\"x\":" + i + ",\"s\":\"" + padding + "\"}")
                                .collect(Collectors.joining(",", "[", "]")))
                .pipeline("tables: {t: {read: a.json, steps: [summarise: {x: sum(x)}], write: out/result.csv}}")
                .run();
        assertThat(project.lines("out/result.csv")).containsExactly("x", "200010000");
    }

    @Test
    void faultsInAnArrayAreNamedByTheirLine() {
        project.reading("a.json");
        assertThat(project.file("a.json", "[{\"x\": 1},\n{\"x\": 2}").failure()).contains("a.json:2:", "complete");
        assertThat(project.file("a.json", "[{\"x\": 1}]\n[{\"x\": 2}]").failure())
                .contains("a.json:2:", "more follows");
        assertThat(project.file("a.json", "[\n{\n\"x\": 1\n},\n7,\n{\"x\": 2}]").failure())
                .contains("a.json:5", "the item is not a JSON object");
        project.reading("{path: a.json, bad_rows: reject, rejects: bad.csv}").gives("x\n1\n2");
        assertThat(project.sql("SELECT line, row FROM 'bad.csv'")).containsExactly(List.of("5", "7"));
    }

    @Test
    void geoJsonIsToldFromTablesWithItsWords() throws IOException {
        String feature = "{\"properties\": {\"x\": 1}, " + POINT + ", \"type\": \"Feature\"}";
        project.pipeline("tables: {t: {read: in, steps: [select: x], write: out/result.csv}}")
                .file("in/a.json", "{\"features\": [" + feature + "], \"type\": \"FeatureCollection\"}")
                .file("in/b.json.bz2", bzip2(feature + "\n" + feature))
                .gives("x\n1\n1\n1");
        project.file("c.json", "{\"features\": [[1], 2], \"type\": \"Point\"}\n{\"type\": \"Feature\"}\n")
                .reading("c.json")
                .gives("features,type\n\"[[1], 2]\",Point\n,Feature");
    }

    @Test
    void aZipIsReadAsAFolderIs() throws IOException {
        project.file(
                        "a.zip",
                        zip(
                                "./d/day=2/b.json", "[{\"id\": 2, \"x\": 6}]",
                                "d\\day=1\\a.csv", "id,x\n1,4\n",
                                "__MACOSX/d/._a.csv", "\0\5",
                                "d/.DS_Store", "\0",
                                "d/_temporary/a.csv", "id,x\n1,4\n",
                                "d/notes.txt", "Some words.",
                                "README", "More words."))
                .reading("a.zip")
                .givesInOrder("id,x,day\n1,4,1\n2,6,2");
    }

    @Test
    void aZipMayHoldParquetOrOnlyTxt() throws IOException {
        project.parquet("a.parquet", "FROM (VALUES (1, 4), (2, 6)) t(id, x)")
                .file("a.zip", zip("a.parquet", Files.readAllBytes(project.path("a.parquet"))))
                .reading("a.zip")
                .gives(ROWS);
        project.file("a.zip", zip("README.txt", "Some words.", "stops.txt", ROWS))
                .gives(ROWS);
    }

    @Test
    void faultsInAZipNameTheMember() throws IOException {
        project.reading("a.zip");
        assertThat(project.file("a.zip", zip("d/a.csv", ROWS + "\n1,2,3\n")).failure())
                .contains("a.zip/d/a.csv:4");
        assertThat(project.file("a.zip", zip("a.csv", ROWS, "b.xls", "?")).mistake())
                .contains("a.zip/b.xls", "not supported");
        assertThat(project.file("a.zip", zip("b.zip", zip("a.csv", ROWS))).mistake())
                .contains("a.zip/b.zip", "inside another");
        assertThat(project.file("a.zip", zip("README.md", "Words.")).failure()).contains("no table");
        assertThat(project.file("a.zip", ROWS).failure()).contains("a.zip cannot be read");
        assertThat(project.file("a.zip", zip("t/a.csv", ROWS, "t/_delta_log/0.json", "{}"))
                        .mistake())
                .contains("a Delta table");
        assertThat(project.file("a.zip", withDirectoryField(zip("a.csv", ROWS), 16, 7))
                        .failure())
                .contains("a.csv is damaged");
    }

    @Test
    void aZipBombIsRefusedEvenIfItUnderstatesItsSize() throws IOException {
        byte[] bomb = zip("a.csv", new byte[40 << 20]);
        assertThat(project.file("a.zip", bomb).reading("a.zip").failure()).contains("a.zip", "zip bomb");
        assertThat(project.file("a.zip", withDirectoryField(bomb, 24, 100)).failure())
                .contains("a.csv is damaged");
    }

    /** Overwrites a field of the first entry of the central directory: the checksum is at 16, and the size at 24. */
    private static byte[] withDirectoryField(byte[] zip, int offset, int value) {
        ByteBuffer bytes = ByteBuffer.wrap(zip.clone()).order(ByteOrder.LITTLE_ENDIAN);
        int directory = bytes.getInt(zip.length - 6);
        return bytes.putInt(directory + offset, value).array();
    }

    /** @param members names, each followed by its text or bytes */
    private static byte[] zip(Object... members) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
            for (int i = 0; i < members.length; i += 2) {
                zip.putNextEntry(new ZipEntry((String) members[i]));
                zip.write(members[i + 1] instanceof String text ? text.getBytes(UTF_8) : (byte[]) members[i + 1]);
            }
        }
        return bytes.toByteArray();
    }

    private static byte[] gzip(String text) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (OutputStream packed = new GZIPOutputStream(bytes)) {
            packed.write(text.getBytes(UTF_8));
        }
        return bytes.toByteArray();
    }

    private static byte[] bzip2(String text) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (OutputStream packed = new BZip2CompressorOutputStream(bytes)) {
            packed.write(text.getBytes(UTF_8));
        }
        return bytes.toByteArray();
    }
}
