package dev.millrace.internal.source;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.testing.Project;
import dev.millrace.testing.ProjectTest;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.util.function.Consumer;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.EdgeInterpolationAlgorithm;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.GeographyType;
import org.apache.parquet.format.GeometryType;
import org.apache.parquet.format.KeyValue;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Util;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Parquet as other programs write it. The files come from make.py beside them, or are DuckDB's with another footer. */
public class ParquetTest extends ProjectTest {
    private static final String WEB_MERCATOR =
            "{\"type\":\"ProjectedCRS\",\"name\":\"x\",\"id\":{\"authority\":\"EPSG\",\"code\":3857}}";

    private void fixture(String name) throws IOException {
        try (InputStream bytes = ParquetTest.class.getResourceAsStream("parquet/" + name + ".parquet")) {
            project.file("a.parquet", bytes.readAllBytes());
        }
    }

    private void editFooter(Consumer<FileMetaData> edit) throws IOException {
        byte[] file = Files.readAllBytes(project.path("a.parquet"));
        int length = ByteBuffer.wrap(file).order(ByteOrder.LITTLE_ENDIAN).getInt(file.length - 8);
        int start = file.length - 8 - length;
        FileMetaData footer = Util.readFileMetaData(new ByteArrayInputStream(file, start, length));
        edit.accept(footer);
        ByteArrayOutputStream edited = new ByteArrayOutputStream();
        edited.write(file, 0, start);
        Util.writeFileMetaData(footer, edited);
        edited.write(ByteBuffer.allocate(8)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putInt(edited.size() - start)
                .put("PAR1".getBytes(UTF_8))
                .array());
        project.file("a.parquet", edited.toByteArray());
    }

    /** The zone is east of Greenwich, where a time that is taken for a local one comes too early. */
    private Project inBerlin(String... steps) {
        return project.pipeline("timezone: Europe/Berlin\ntables: {t: {read: a.parquet, write: out/result.csv, steps: ["
                + String.join(", ", steps) + "]}}");
    }

    @ParameterizedTest
    @ValueSource(strings = {"isnan(x)", "x > 5", "not x < 5", "same <> 1", "isnan(s.a)"})
    void aFilterFindsTheNanThatStatisticsLeaveOut(String condition) throws IOException {
        fixture("nan");

        inBerlin("{filter: " + condition + "}", "{summarise: {n: count(*)}}").gives("n\n1\n");
    }

    @Test
    void theLargestValueIsNanAndTheSumLeavesItOut() throws IOException {
        fixture("nan");

        inBerlin("{summarise: {nan: isnan(max(x))}}").gives("nan\ntrue\n");
        inBerlin("{filter: not isnan(x)}", "{summarise: {total: sum(x)}}").gives("total\n3.0\n");
    }

    /** With blocks of one row, only some of the output's row groups have a NaN. */
    @ParameterizedTest
    @ValueSource(longs = {1, Project.DEFAULT})
    void blocksAndOutputsKeepTheirNan(long blockRows) {
        project.file("data.csv", "x\n1.5\nNaN\n2.5\n").pipeline("""
                tables:
                  all: {read: data.csv, write: a.parquet}
                  large: {from: all, steps: [{filter: x > 5}, {summarise: {n: count(*)}}], write: large.csv}
                """).run(blockRows);

        assertThat(project.lines("large.csv")).containsExactly("n", "1");
        assertThat(project.text("SELECT count(*) FROM 'a.parquet' WHERE x > 5")).containsExactly("1");
        inBerlin("{filter: x > 5}", "{summarise: {n: count(*)}}").gives("n\n1\n");
    }

    @Test
    void int96IsUtcAndReachesTheYear9999() throws IOException {
        fixture("int96-micros");

        inBerlin("{filter: t is not null}").givesInOrder("t\n2024-11-03T02:30:00+01:00\n9999-12-31T13:00:00+01:00\n");
    }

    @Test
    void int96KeepsItsNanosecondsBesideAColumnOfDistantTimes() throws IOException {
        fixture("int96-nanos");

        inBerlin("{mutate: {t: epoch_ns(t), far: epoch_us(far)}}")
                .givesInOrder("t,far\n1717295400000000001,253402257600999999\n-1,-11676096000000000\n,\n");
    }

    @Test
    void int96IsUtcInsideListsStructsAndMaps() throws IOException {
        fixture("int96-nested");

        inBerlin(
                        "{mutate: {nulls: 'l is null and s is null and m is null', gap: 'l[1][2] is null'}}",
                        "{mutate: {l: 'epoch_ns(l[1][1])', s: epoch_us(s.time), m: \"epoch_ns(m['k'])\"}}")
                .givesInOrder("l,s,m,nulls,gap\n1717295400000000001,1,1717295400000000001,false,true\n,,,true,true\n");
    }

    @Test
    void int96ThatOverflowedInSparkIsRefused() throws IOException {
        fixture("int96-wrapped");

        assertThat(inBerlin().failure()).contains("a.parquet has an INT96 timestamp whose day is out of range");
    }

    @Test
    void nanosecondsAndADistantTimeInOneColumnAreRefused() throws IOException {
        fixture("int96-both");
        assertThat(inBerlin().failure()).contains("a.parquet has INT96", "'t'", "after 2261");

        fixture("int96-micros");
        Files.move(project.path("a.parquet"), project.path("b.parquet"));
        fixture("int96-nanos");
        assertThat(project.reading("'*.parquet'").failure())
                .contains("b.parquet has a time before 1678 or after 2261 in the column 't'");
    }

    @Test
    void aLegacyAnnotationMeansAnInstant() throws IOException {
        // In Berlin, 02:30 on this day happened twice.
        project.parquet(
                "a.parquet",
                "SELECT t::TIMESTAMP_MS AS ms, t AS us, {'local': t, 'old': [t]} AS s, 7 AS file_row_number"
                        + " FROM (VALUES (TIMESTAMP '2024-10-27 02:30:00.001')) v(t)");
        editFooter(footer -> footer.schema.stream()
                .filter(field -> !field.name.equals("local"))
                .forEach(SchemaElement::unsetLogicalType));

        inBerlin("{mutate: {old: 's.old[1]', s: typeof(s.local)}}")
                .gives(
                        "ms,us,s,file_row_number,old\n2024-10-27T03:30:00.001+01:00,2024-10-27T03:30:00.001+01:00,TIMESTAMP,7,"
                                + "2024-10-27T03:30:00.001+01:00\n");
    }

    @Test
    void aDecimalOfOver38DigitsIsADoubleOnlyIfDeclaredOne() throws IOException {
        fixture("wide-decimal");

        assertThat(project.reading("a.parquet").failure()).contains("50 digits", "'d'", "types: {d: double}");
        assertThat(project.reading("{path: a.parquet, types: {d: text}}").failure())
                .contains("50 digits");
        project.reading("{path: a.parquet, types: {d: double}}").gives("d\n1.25\n");
    }

    @Test
    void aListOfSuchDecimalsIsRefused() throws IOException {
        fixture("wide-decimal-list");

        assertThat(project.reading("a.parquet").failure()).contains("50 digits", "'d'");
    }

    @Test
    void anEncodingThatCannotBeReadIsNamedOnceItIsNeeded() throws IOException {
        fixture("byte-stream-split");

        for (String read : new String[] {"a.parquet", "{path: a.parquet, types: {d: double}}"}) {
            assertThat(project.reading(read).failure())
                    .contains("a.parquet has the column 'd'", "BYTE_STREAM_SPLIT")
                    .doesNotContain("damaged", "complete");
        }
        inBerlin("{select: [id]}").gives("id\n1\n");
    }

    @Test
    void aCodecOrEncryptionIsNamed() throws IOException {
        project.parquet("a.parquet", "SELECT 1 AS n UNION ALL SELECT 2");
        editFooter(footer -> footer.row_groups.get(0).columns.get(0).meta_data.setCodec(CompressionCodec.LZO));
        assertThat(inBerlin().failure())
                .contains("a.parquet has the column 'n' compressed with LZO")
                .doesNotContain("damaged");

        project.file("a.parquet", "PARE" + "\0".repeat(20) + "PARE");
        assertThat(inBerlin().failure()).contains("a.parquet is encrypted");
    }

    /** A file whose last leaf is WKB of a logical type, after a legacy timestamp. */
    private Project shapes(String column, LogicalType type) throws IOException {
        project.parquet("a.parquet", "SELECT TIMESTAMP '2024-01-01' AS t, " + column + " AS g");
        editFooter(footer -> {
            footer.schema.get(1).unsetLogicalType();
            footer.schema.get(footer.schema.size() - 1).setLogicalType(type);
            footer.addToKey_value_metadata(new KeyValue("system").setValue(WEB_MERCATOR));
        });
        return inBerlin();
    }

    private static String wkb(String wkt) {
        return "st_aswkb('" + wkt + "'::GEOMETRY)";
    }

    private static LogicalType geometry(String crs) {
        return LogicalType.GEOMETRY(new GeometryType().setCrs(crs));
    }

    @ParameterizedTest
    @ValueSource(strings = {"EPSG:3857", "srid:3857", "projjson:system", WEB_MERCATOR})
    void theGeometryTypeNamesItsSystem(String crs) throws IOException {
        shapes(wkb("POINT (20037508.342789244 0)"), geometry(crs))
                .gives("t,g\n2024-01-01T01:00:00+01:00,POINT (180 0)\n");
    }

    @Test
    void aSystemThatCannotBeUndoneIsRefusedThoughItsNumbersCouldBeDegrees() throws IOException {
        String point = wkb("POINT (1 2)");

        assertThat(shapes(point, geometry("EPSG:4267")).failure()).contains("EPSG:4267", "ogr2ogr");
        assertThat(shapes(point, LogicalType.GEOGRAPHY(new GeographyType().setCrs("srid:4267")))
                        .failure())
                .contains("4267");
        assertThat(shapes(point, geometry("projjson:absent")).failure()).contains("projjson:absent");
        assertThat(shapes("[" + point + "]", geometry("EPSG:3857")).failure()).contains("nested in the column 'g'");
        shapes(point, geometry("srid:0")).gives("t,g\n2024-01-01T01:00:00+01:00,POINT (1 2)\n");
    }

    @Test
    void geographyIsReadOnlyIfItHasNoEdges() throws IOException {
        String line = wkb("LINESTRING (0 50, 90 50)");
        LogicalType usual = LogicalType.GEOGRAPHY(new GeographyType());

        assertThat(shapes(line, usual).failure()).contains("'spherical' edges in the column 'g'");
        assertThat(shapes(
                                line,
                                LogicalType.GEOGRAPHY(
                                        new GeographyType().setAlgorithm(EdgeInterpolationAlgorithm.KARNEY)))
                        .failure())
                .contains("'karney' edges");
        shapes(wkb("POINT (1 2)"), usual).gives("t,g\n2024-01-01T01:00:00+01:00,POINT (1 2)\n");
    }
}
