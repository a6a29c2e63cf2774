package dev.millrace.internal.source.shapes;

import dev.millrace.internal.base.collect.Lists;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import org.locationtech.jts.geom.Geometry;
import org.locationtech.jts.geom.LineString;
import org.locationtech.jts.geom.LinearRing;
import org.locationtech.jts.geom.Point;
import org.locationtech.jts.geom.Polygon;

/** Writes little-endian WKB in two dimensions. It copies each array of vertices at once, where JTS's writer makes a call for each number. */
public final class BulkWkbWriter {
    private static final List<String> TYPES_BY_CODE = List.of(
            "",
            "Point",
            "LineString",
            "Polygon",
            "MultiPoint",
            "MultiLineString",
            "MultiPolygon",
            "GeometryCollection");
    private static final int HEADER_BYTES = 1 + Integer.BYTES;

    private BulkWkbWriter() {}

    /** The shape has no empty point. */
    public static byte[] write(Geometry shape) {
        ByteBuffer bytes = ByteBuffer.allocate(size(shape)).order(ByteOrder.LITTLE_ENDIAN);
        write(shape, bytes);
        return bytes.array();
    }

    private static int size(Geometry shape) {
        int size = (shape instanceof LinearRing ? 0 : HEADER_BYTES) + (shape instanceof Point ? 0 : Integer.BYTES);
        return size
                + (shape instanceof Point || shape instanceof LineString
                        ? shape.getNumPoints() * 2 * Double.BYTES
                        : parts(shape).stream().mapToInt(BulkWkbWriter::size).sum());
    }

    private static void write(Geometry shape, ByteBuffer bytes) {
        if (!(shape instanceof LinearRing)) {
            bytes.put((byte) 1).putInt(TYPES_BY_CODE.indexOf(shape.getGeometryType()));
        }
        if (shape instanceof LineString) {
            bytes.putInt(shape.getNumPoints());
        }
        if (shape instanceof Point || shape instanceof LineString) {
            double[] xy = Shapes.xy(shape);
            bytes.asDoubleBuffer().put(xy);
            bytes.position(bytes.position() + xy.length * Double.BYTES);
        } else {
            List<? extends Geometry> parts = parts(shape);
            bytes.putInt(parts.size());
            parts.forEach(part -> write(part, bytes));
        }
    }

    private static List<? extends Geometry> parts(Geometry shape) {
        return shape instanceof Polygon polygon
                ? Shapes.rings(polygon)
                : Lists.indexed(shape.getNumGeometries(), shape::getGeometryN);
    }
}
