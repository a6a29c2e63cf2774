package dev.millrace.internal.step.locate;

import static dev.millrace.internal.source.shapes.TestShapefile.dbf;
import static dev.millrace.internal.source.shapes.TestShapefile.shape;
import static dev.millrace.internal.source.shapes.TestShapefile.shp;
import static dev.millrace.internal.source.shapes.TestShapefile.zip;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.result.StepNote;
import dev.millrace.testing.ProjectTest;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Which way round the world a box goes. It holds either the point at Greenwich or the one on the antimeridian. */
public class LongEdgesTest extends ProjectTest {
    private static final String STRAIGHT = "x,name\n0,box\n180,\n";
    private static final String CROSSING = "x,name\n0,\n180,box\n";

    /** On a flat map, this is counterclockwise if {@code from} is the smaller. */
    private static double[] box(double from, double south, double to, double north) {
        return new double[] {from, south, to, south, to, north, from, north, from, south};
    }

    private static String feature(String name, double[]... rings) {
        return Stream.of(rings)
                .map(ring -> IntStream.range(0, ring.length / 2)
                        .mapToObj(i -> "[" + ring[2 * i] + "," + ring[2 * i + 1] + "]")
                        .collect(joining(",", "[", "]")))
                .collect(joining(
                        ",",
                        "{'type':'Feature','properties':{'name':'" + name
                                + "'},'geometry':{'type':'Polygon','coordinates':[",
                        "]}}"));
    }

    private void geoJson(String members, String... features) {
        project.file(
                "zones.geojson",
                ("{" + members + "'features':[" + String.join(",", features) + "]}").replace('\'', '"'));
    }

    /** Checks the result, and returns what the summary says of winding. */
    private List<String> locates(String zones, String expected) {
        project.file("data.csv", "x,y\n0,5\n180,5\n")
                .pipeline("""
                tables:
                  zones: {%s}
                  result: {read: data.csv, write: out/result.csv, steps: [{locate: {in: zones, lon: x, lat: y, check_swap: false}}, {drop: [y]}]}
                """.formatted(zones))
                .gives(expected);
        return project.run().remarks().stream()
                .filter(remark -> remark.topic().equals("winding"))
                .map(StepNote::sentence)
                .toList();
    }

    @Test
    void anEdgeOfUpTo270DegreesIsStraightHoweverItWinds() {
        for (double[] ring : List.of(box(-25, 0, 170, 9), box(135, 0, -135, 9))) {
            geoJson("", feature("box", ring));

            assertThat(locates("read: zones.geojson", STRAIGHT)).isEmpty();
        }
    }

    @Test
    void aLoneRingWindsAsItsFormatPrescribes() {
        double[] counterclockwise = box(-136, 0, 135, 9);
        double[] clockwise = box(135, 0, -136, 9);

        geoJson("", feature("box", counterclockwise));
        assertThat(locates("read: zones.geojson", STRAIGHT))
                .singleElement()
                .asString()
                .contains("'zones'", "the outer ring in row 1");
        geoJson("", feature("box", clockwise));
        assertThat(locates("read: zones.geojson", CROSSING)).isEmpty();

        project.file("zones.dbf", dbf(UTF_8, 0, "name:C0", "box")).file("zones.shp", shp(shape(5, clockwise)));
        assertThat(locates("read: zones.shp", STRAIGHT)).hasSize(1);
        project.file("zones.shp", shp(shape(5, counterclockwise)));
        assertThat(locates("read: zones.shp", CROSSING)).isEmpty();
    }

    @Test
    void anArchiveWindsAsTheFormatInsideIt() throws IOException {
        double[] clockwise = box(135, 0, -136, 9);
        String features = "{'features':[" + feature("box", clockwise) + "]}";

        project.file(
                "zones.zip",
                zip(Map.of("zones.geojson", features.replace('\'', '"').getBytes(UTF_8))));
        assertThat(locates("read: zones.zip", CROSSING)).isEmpty();
        project.file(
                "zones.zip",
                zip(Map.of("zones.shp", shp(shape(5, clockwise)), "zones.dbf", dbf(UTF_8, 0, "name:C0", "box"))));
        assertThat(locates("read: zones.zip", STRAIGHT)).hasSize(1);
    }

    @Test
    void ordinaryRingsOverruleTheFormatEvenIfTheyAreFilteredOut() {
        String clockwise = feature("other", box(21, 50, 20, 51));

        geoJson("", clockwise, feature("box", box(170, 0, -170, 9)));
        assertThat(locates("read: zones.geojson", STRAIGHT))
                .singleElement()
                .asString()
                .contains("row 2");
        geoJson("", clockwise, feature("box", box(-170, 0, 170, 9)));
        assertThat(locates("read: zones.geojson", CROSSING)).isEmpty();
        assertThat(locates("read: zones.geojson, steps: [{filter: name = 'box'}]", CROSSING))
                .isEmpty();
    }

    @Test
    void aRingThatWindsRightlyBothWaysCrosses() {
        // Straight, it is a triangle south of both points. Crossing, it goes east round the north pole, and so holds
        // them.
        geoJson("", feature("box", new double[] {-170, 4, 0, 3, 170, 4, -170, 4}));

        assertThat(locates("read: zones.geojson", "x,name\n0,box\n180,box\n")).isEmpty();
    }

    @Test
    void aHoleIsReadAsItsShellIs() {
        geoJson("", feature("box", box(-175, 0, 175, 9), box(170, 4, -170, 6)));
        assertThat(locates("read: zones.geojson", "x,name\n0,\n180,\n"))
                .singleElement()
                .asString()
                .contains("hole 1 in row 1");

        geoJson("", feature("box", box(-180, 0, 180, 9), box(170, 4, -170, 6)));
        locates("read: zones.geojson", CROSSING);
    }

    @Test
    void aShapefilesWideShellKeepsItsHole() {
        double[] hole = box(-1, 4, 1, 6);
        byte[] counterclockwise = shape(5, box(20, 50, 21, 51));
        project.file("zones.dbf", dbf(UTF_8, 0, "name:C0", "box", "other"));

        for (double[] shell : List.of(box(-25, 0, 170, 9), box(-170, 0, 170, 9))) {
            project.file("zones.shp", shp(shape(5, hole, shell), counterclockwise));
            locates("read: zones.shp", "x,name\n0,\n180,\n");
        }
    }

    @Test
    void aProjectedRingCrossesHoweverItWinds() {
        // UTM zone 60 has its middle at 177°E, and the antimeridian about 333 km east of that.
        for (double[] ring : List.of(box(700_000, 0, 950_000, 900_000), box(950_000, 0, 700_000, 900_000))) {
            geoJson("'crs':{'properties':{'name':'EPSG:32660'}},", feature("box", ring));

            assertThat(locates("read: zones.geojson", CROSSING)).isEmpty();
        }
    }
}
