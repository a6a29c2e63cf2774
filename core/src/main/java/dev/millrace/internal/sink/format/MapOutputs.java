package dev.millrace.internal.sink.format;

import dev.millrace.error.MillraceException;
import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.base.error.SourceText;
import dev.millrace.internal.geo.BadFeatureException;
import dev.millrace.internal.geo.Shapes;
import dev.millrace.internal.geo.WkbCodec;
import dev.millrace.internal.sql.Column;
import java.util.List;
import org.locationtech.jts.geom.Geometry;

/** What the formats for maps share. A feature has one shape, which is that of the table's first column of shapes. */
final class MapOutputs {

    private MapOutputs() {}

    static void requireShapes(SourceText path, List<Column> columns) {
        if (columns.stream().noneMatch(column -> column.type().isGeometry())) {
            throw path.mistake("'" + path + "' is for a map, but the table has no column of shapes. Make one, as in"
                    + " mutate: {geometry: \"st_point(lon, lat)\"}, or write another format.");
        }
    }

    /** The position of the column that gives each feature its shape. */
    static int shapePosition(List<Column> columns) {
        return Lists.indicesWhere(columns.size(), i -> columns.get(i).type().isGeometry())
                .get(0);
    }

    /** SQL for a column's shapes as WKB. */
    static String wkb(Column column) {
        return "st_aswkb(" + column.sql() + ")";
    }

    /** Reads a value of {@link #wkb}. An empty point becomes an empty set of points. */
    static Geometry shape(byte[] wkb, SourceText path) {
        try {
            return Shapes.inDegrees(
                    WkbCodec.read(wkb),
                    (x, y) -> new BadFeatureException("its shape has the point (" + x + ", " + y
                            + "), which is not a longitude and a latitude in degrees"));
        } catch (BadFeatureException fault) {
            throw unwritable(fault, path);
        }
    }

    static MillraceException unwritable(BadFeatureException fault, SourceText path) {
        return MillraceException.failure(
                path.place(),
                "a row cannot be written to '" + path + "': " + fault.reason() + ". " + fault.remedy()
                        + ", or filter it out.");
    }
}
