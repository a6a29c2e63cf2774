package dev.millrace.internal.source;

import static dev.millrace.internal.source.shapes.TestShapefile.WGS84;
import static dev.millrace.internal.source.shapes.TestShapefile.dbf;
import static dev.millrace.internal.source.shapes.TestShapefile.gzip;
import static dev.millrace.internal.source.shapes.TestShapefile.shape;
import static dev.millrace.internal.source.shapes.TestShapefile.shp;
import static dev.millrace.internal.source.shapes.TestShapefile.square;
import static dev.millrace.internal.source.shapes.TestShapefile.zip;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.testing.ProjectTest;
import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** One pass through each reader of shapes, which also runs on Spark. */
public class ShapesTest extends ProjectTest {
    @Test
    void shapefilesGeoJsonAndGeoParquetMakeOneTable() throws IOException {
        String mercator = "PROJCS[\"x\"," + WGS84
                + ",PROJECTION[\"Mercator_Auxiliary_Sphere\"],PARAMETER[\"Central_Meridian\",9],UNIT[\"Meter\",1]]";
        project.file("in/a.SHP", shp(shape(15, square(1, 1, 1), square(0, 0, 3)), shape(5, square(7, 7, 1)), shape(0)))
                .file("in/A.dbf", dbf(UTF_8, 0, "code:C0,n:N0", "08031,1", "*gone,2", "é,***"))
                .file("in/a.shx", "")
                .file("in/a.shp.xml", "")
                .file(
                        "in/b.zip",
                        zip(Map.of(
                                "x/b.shp", shp(shape(1, new double[] {0, 0})),
                                "x/b.dbf", dbf(UTF_8, 0, "CODE:C0", "b"),
                                "x/b.prj", mercator.getBytes(UTF_8),
                                "__MACOSX/x/._b.shp", new byte[1])))
                .file("in/c.geojson.gz", gzip("""
                        \uFEFF{"type": "Feature", "properties": {"n": 4}, "geometry": {"type": "Point", "coordinates": [0.1, 2, 3]}}
                        """.getBytes(UTF_8)))
                .parquet("in/d.parquet", "SELECT 5 AS n, 'LINESTRING Z (1 2 3, 5 6 7)'::GEOMETRY AS geometry")
                .reading("in")
                .givesInOrder("""
                        code,n,geometry
                        08031,1,"POLYGON ((0 0, 3 0, 3 3, 0 3, 0 0), (1 1, 2 1, 2 2, 1 2, 1 1))"
                        é,,
                        b,,POINT (9 0)
                        ,4,POINT (0.1 2)
                        ,5,"LINESTRING (1 2, 5 6)"
                        """);
    }
}
