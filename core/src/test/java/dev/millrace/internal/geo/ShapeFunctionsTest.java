package dev.millrace.internal.geo;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.uber.h3core.H3Core;
import com.uber.h3core.util.LatLng;
import dev.millrace.internal.duckdb.DuckDb;
import dev.millrace.internal.sql.RepeatedTimePolicy;
import dev.millrace.internal.sql.TimeSql;
import java.io.IOException;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import net.sf.geographiclib.Geodesic;
import net.sf.geographiclib.PolygonArea;
import net.sf.geographiclib.PolygonResult;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.locationtech.jts.algorithm.Orientation;
import org.locationtech.jts.geom.Geometry;
import org.locationtech.jts.geom.Polygon;
import org.locationtech.jts.io.ParseException;
import org.locationtech.jts.io.WKTReader;

/** The oracle of lengths and areas is GeographicLib, over edges that are cut into many short geodesics. */
class ShapeFunctionsTest {
    private static final double[] BOX = {0, 40, 2, 40, 2, 42, 0, 42, 0, 40};

    private DuckDb database;

    @BeforeEach
    void open(@TempDir Path folder) {
        database = DuckDb.open(new TimeSql(ZoneId.of("UTC"), RepeatedTimePolicy.FAIL), 1L << 28, folder);
    }

    @AfterEach
    void close() {
        database.close();
    }

    /** A database has no function of shapes until it misses one, whatever its statements say. */
    @Test
    void onlyACallAddsTheFunctions() {
        String named = "SELECT count(*) FROM duckdb_functions() WHERE function_name IN ('st_area', 'h3_cell')";
        assertThat(database.rows(named).get(0).integer(0)).isZero();

        gives("list_transform([3.0], lambda lon: \"ST_X\"(st_point(lon, 0)))[1]", 3);
        assertThat(database.rows(named).get(0).integer(0)).isEqualTo(2);
    }

    /** One of DuckDB's own would be called in its place, as DuckDB would miss nothing. */
    @Test
    void duckDbHasNoFunctionOfTheSameName() {
        database.execute("SELECT st_point(0, 0)");

        assertThat(database.rows("SELECT function_name FROM duckdb_functions() GROUP BY ALL"
                        + " HAVING count(DISTINCT database_name) > 1"))
                .isEmpty();
    }

    /** Text in angle brackets is a shape. */
    private String text(String expression) {
        String sql = expression.replaceAll("<(.*?)>", "'$1'::GEOMETRY");
        return String.valueOf(
                database.answer("SELECT (" + sql + ")::VARCHAR").cells().get(0));
    }

    private void gives(String expression, double expected) {
        assertThat(Double.parseDouble(text(expression)))
                .as(expression)
                .isCloseTo(expected, within(1e-9 + 1e-7 * Math.abs(expected)));
    }

    private static PolygonResult oracle(double... ring) {
        PolygonArea polygon = new PolygonArea(Geodesic.WGS84, false);
        int steps = ring.length > 100 ? 1 : 4000;
        for (int i = 2; i < ring.length; i += 2) {
            for (int step = 0; step < steps; step++) {
                polygon.AddPoint(
                        ring[i - 1] + (ring[i + 1] - ring[i - 1]) * step / steps,
                        ring[i - 2] + (ring[i] - ring[i - 2]) * step / steps);
            }
        }
        return polygon.Compute();
    }

    private static double geodesic(double lon1, double lat1, double lon2, double lat2) {
        return Geodesic.WGS84.Inverse(lat1, lon1, lat2, lon2).s12;
    }

    @Test
    void theSameGroundMeasuresTheSameHoweverItIsWritten() {
        PolygonResult box = oracle(BOX);
        for (String shape : List.of(
                "POLYGON ((0 40, 2 40, 2 42, 0 42, 0 40))",
                "POLYGON ((0 40, 0 42, 2 42, 2 40))",
                "POLYGON ((179 40, -179 40, -179 42, 179 42, 179 40))",
                "POLYGON ((179 40, 179 42, 181 42, 181 40, 179 40))",
                "POLYGON ((300 40, 302 40, 302 42, 300 42, 300 40))",
                "MULTIPOLYGON (((179 40, 180 40, 180 42, 179 42, 179 40)), ((-180 40, -179 40, -179 42, -180 42, -180 40)))",
                "MULTIPOLYGON (((179 40, 179 42, -179 42, -179 40, 179 40)), ((179 40, 179 41, 179.5 41, 179 40)))",
                "MULTIPOLYGON (((0 40, 1.5 40, 1.5 42, 0 42, 0 40)), ((1 40, 2 40, 2 42, 1 42, 1 40)))",
                "GEOMETRYCOLLECTION (POINT (9 9), POLYGON ((0 40, 2 40, 2 42, 0 42, 0 40)))")) {
            gives("st_area(<" + shape + ">)", box.area);
            gives("st_length(<" + shape + ">)", box.perimeter);
            gives("st_y(st_centroid(<" + shape + ">))", 41);
        }
    }

    @Test
    void holesCrossedRingsAndPoles() {
        PolygonResult hole = oracle(0.5, 40.5, 1, 40.5, 1, 41, 0.5, 40.5);
        String holed = "<POLYGON ((0 40, 2 40, 2 42, 0 42, 0 40), (0.5 40.5, 1 40.5, 1 41, 0.5 40.5))>";
        gives("st_area(" + holed + ")", oracle(BOX).area - hole.area);
        gives("st_length(" + holed + ")", oracle(BOX).perimeter + hole.perimeter);
        gives("st_area(<POLYGON ((0 40, 2 42, 2 40, 0 42, 0 40))>)", 2 * oracle(0, 40, 1, 41, 0, 42, 0, 40).area);
        gives("st_area(<POLYGON ((-180 -90, 180 -90, 180 90, -180 90, -180 -90))>)", Geodesic.WGS84.EllipsoidArea());

        PolygonResult cap = oracle(IntStream.rangeClosed(0, 36_000)
                .boxed()
                .flatMapToDouble(step -> DoubleStream.of(step / 100.0, 80))
                .toArray());
        for (String shape : List.of(
                "POLYGON ((10 80, 130 80, 170 80, -170 80, -100 80, 10 80))",
                "POLYGON ((10 -80, -100 -80, -170 -80, 170 -80, 10 -80))",
                "POLYGON ((-180 80, 180 80, 180 90, -180 90, -180 80))")) {
            gives("st_area(<" + shape + ">)", cap.area);
            gives("st_length(<" + shape + ">)", cap.perimeter);
            gives("abs(st_y(st_centroid(<" + shape + ">)))", 90);
        }
    }

    @Test
    void linesAndCentroidsTakeTheShortWayOverTheAntimeridian() {
        gives("st_length(<LINESTRING (179 0, -179 0, -179 50)>)", geodesic(0, 0, 2, 0) + geodesic(0, 0, 0, 50));
        gives("st_x(st_centroid(<LINESTRING (179 0, -177 0)>))", -179);
        gives("st_x(st_centroid(<MULTIPOINT (170 0, -178 0)>))", 176);
        gives("st_x(st_centroid(<MULTIPOINT (-100 0, 10 0, 120 0)>))", 10);
        gives("st_x(st_centroid(<POLYGON ((60 0, 320 0, 320 1, 60 1, 60 0))>))", -170);
        gives("st_x(st_centroid(<POLYGON ((0 0, 2 0, 0 0))>))", 1);
    }

    @Test
    void distancesAreBetweenTheNearestPlaces() {
        String holed = "<POLYGON ((0 -9, 9 -9, 9 9, 0 9, 0 -9), (1 -5, 5 -5, 5 5, 1 5, 1 -5))>";
        gives("st_distance(<POINT (-74 40.7)>, <POINT (0 51.5)>)", geodesic(-74, 40.7, 0, 51.5));
        gives("st_distance(<POINT (7 0)>, " + holed + ")", 0);
        gives("st_distance(" + holed + ", <LINESTRING (7 0, 8 0)>)", 0);
        gives("st_distance(<POINT (2 0)>, " + holed + ")", geodesic(1, 0, 2, 0));
        gives("st_distance(<LINESTRING (179 -1, -179 1.5)>, <LINESTRING (-179.5 -1, -179.5 3)>)", 0);
        gives("st_distance(<POINT (-179.5 0)>, <POLYGON ((179 -1, 181 -1, 181 1, 179 1, 179 -1))>)", 0);
        gives("st_distance(<MULTIPOINT (0 0, 179 0)>, <LINESTRING (-178 -5, -178 5)>)", geodesic(0, 0, 3, 0));
        gives("st_distance(<POINT (33 89)>, <POLYGON ((10 80, 170 80, -170 80, 10 80))>)", 0);
    }

    @Test
    void nullsAndEmptyShapes() {
        assertThat(text("[st_area(NULL), st_distance(NULL, <POINT (1 1)>), st_distance(<POINT EMPTY>, <POINT (1 1)>),"
                        + " st_x(st_centroid(<POLYGON EMPTY>)), st_x(NULL), st_area(h3_shape(NULL)), try(st_x(st_point(1, 91))),"
                        + " st_area(<POLYGON EMPTY>), st_length(<POINT (1 1)>), st_y(<MULTIPOINT (1 2)>)]"))
                .isEqualTo("[NULL, NULL, NULL, NULL, NULL, NULL, NULL, 0.0, 0.0, 2.0]");
    }

    @Test
    void valuesThatAFunctionCannotTakeAreRefused() {
        assertThatThrownBy(() -> text("st_x(<LINESTRING (1 1, 2 2)>)")).hasMessageContaining("st_centroid");
        assertThatThrownBy(() -> text("h3_cell(1, 1, 16)")).hasMessageContaining("no resolution 16");
        assertThatThrownBy(() -> text("h3_cell(1, 91, 1)")).hasMessageContaining("(1.0, 91.0)");
        assertThatThrownBy(() -> text("h3_shape('87283472bfffff0')"))
                .hasMessageContaining("not the name of an H3 cell");
        assertThatThrownBy(() -> text("st_area(<POLYGON ((-170 0, 170 0, 170 1, -170 1, -170 0))>)"))
                .hasMessageContaining("across the map or over the antimeridian");
    }

    @Test
    void theCoarsestCellsTileTheGlobe() throws IOException {
        double sum = H3Core.newInstance().getRes0CellAddresses().stream()
                .mapToDouble(cell -> ShapeMeasures.area(H3Cells.shape(cell)))
                .sum();

        assertThat(sum).isCloseTo(Geodesic.WGS84.EllipsoidArea(), withinPercentage(1e-6));
    }

    @Test
    void cellsAtThePolesAndTheAntimeridianAreValidOnAMap() throws IOException, ParseException {
        H3Core h3 = H3Core.newInstance();
        for (int resolution : new int[] {1, 2, 5, 9, 13}) {
            for (double lat : new double[] {-90, 0, 65, 90}) {
                for (String cell : h3.gridDisk(h3.latLngToCellAddress(lat, 180, resolution), 1)) {
                    Geometry shape = new WKTReader().read(text("h3_shape('" + cell + "')"));
                    PolygonArea corners = new PolygonArea(Geodesic.WGS84, false);
                    h3.cellToBoundary(cell).forEach(corner -> corners.AddPoint(corner.lat, corner.lng));
                    LatLng centre = h3.cellToLatLng(cell);

                    assertThat(shape.isValid()).as(cell).isTrue();
                    assertThat(Orientation.isCCW(((Polygon) shape.getGeometryN(0))
                                    .getExteriorRing()
                                    .getCoordinates()))
                            .isTrue();
                    assertThat(shape.getCoordinates()).allMatch(vertex -> Math.abs(vertex.x) <= 180);
                    assertThat(shape.covers(Shapes.point(new double[] {centre.lng, centre.lat})))
                            .as(cell)
                            .isTrue();
                    assertThat(ShapeMeasures.area(shape))
                            .as(cell)
                            .isCloseTo(corners.Compute().area, withinPercentage(0.2));
                }
            }
        }
    }
}
