package dev.millrace.internal.source.shapes;

import dev.millrace.internal.source.shapes.Geometry.Group;
import dev.millrace.internal.source.shapes.Geometry.Run;
import dev.millrace.internal.source.shapes.Geometry.ShapeType;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Little-endian ISO WKB, in which DuckDB holds shapes. Coordinates are copied in bulk, with no object for a vertex. */
public final class Wkb {
    private static final int HEADER_BYTES = 1 + Integer.BYTES;

    private Wkb() {}

    public static byte[] write(Geometry shape) {
        ByteBuffer bytes = ByteBuffer.allocate(size(shape)).order(ByteOrder.LITTLE_ENDIAN);
        write(shape, bytes);
        return bytes.array();
    }

    private static int size(Geometry shape) {
        int head = (shape.type() == ShapeType.RING ? 0 : HEADER_BYTES)
                + (shape.type() == ShapeType.POINT ? 0 : Integer.BYTES);
        return head
                + (shape instanceof Run run
                        ? run.xy().length * Double.BYTES
                        : ((Group) shape).parts().stream().mapToInt(Wkb::size).sum());
    }

    private static void write(Geometry shape, ByteBuffer bytes) {
        if (shape.type() != ShapeType.RING) {
            bytes.put((byte) 1).putInt(shape.type().wkbCode);
        }
        if (shape instanceof Run run) {
            if (run.type() != ShapeType.POINT) {
                bytes.putInt(run.xy().length / 2);
            }
            bytes.asDoubleBuffer().put(run.xy());
            bytes.position(bytes.position() + run.xy().length * Double.BYTES);
        } else if (shape instanceof Group group) {
            bytes.putInt(group.parts().size());
            group.parts().forEach(part -> write(part, bytes));
        }
    }

    /** Reads WKB that DuckDB has checked, without its heights and measures. An empty point becomes an empty set of points. */
    public static Geometry read(byte[] wkb) {
        return read(ByteBuffer.wrap(wkb).order(ByteOrder.LITTLE_ENDIAN));
    }

    private static Geometry read(ByteBuffer bytes) {
        bytes.get();
        int code = bytes.getInt();
        // The thousands stand for Z, M, and both.
        int ordinates = 2 + Integer.bitCount(code / 1000);
        ShapeType type = Stream.of(ShapeType.values())
                .filter(known -> known.wkbCode == code % 1000)
                .findFirst()
                .orElseThrow();
        int count = type == ShapeType.POINT ? 1 : bytes.getInt();
        if (type == ShapeType.POINT || type == ShapeType.LINE) {
            double[] xy = vertices(bytes, count, ordinates);
            return type == ShapeType.POINT && Double.isNaN(xy[0])
                    ? new Group(ShapeType.POINTS, List.of())
                    : new Run(type, xy);
        }
        List<Geometry> parts = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            Geometry part =
                    type == ShapeType.POLYGON ? Run.ring(vertices(bytes, bytes.getInt(), ordinates)) : read(bytes);
            if (type != ShapeType.POINTS || part.type() == ShapeType.POINT) {
                parts.add(part);
            }
        }
        return new Group(type, parts);
    }

    private static double[] vertices(ByteBuffer bytes, int count, int ordinates) {
        double[] xy = new double[2 * count];
        for (int i = 0; i < xy.length; i += 2) {
            xy[i] = bytes.getDouble();
            xy[i + 1] = bytes.getDouble();
            bytes.position(bytes.position() + (ordinates - 2) * Double.BYTES);
        }
        return xy;
    }
}
