package dev.millrace.internal.source.shapes;

import java.util.Arrays;
import java.util.List;
import java.util.function.Function;

/** A shape in two dimensions, nested as WKB nests it. */
public sealed interface Geometry {
    enum ShapeType {
        POINT(1),
        LINE(2),
        POLYGON(3),
        POINTS(4),
        LINES(5),
        POLYGONS(6),
        COLLECTION(7),
        /** It occurs only in a polygon, where it needs no code. */
        RING(0);

        final int wkbCode;

        ShapeType(int wkbCode) {
            this.wkbCode = wkbCode;
        }
    }

    ShapeType type();

    /** This shape, with other coordinates for each of its points, lines and rings. */
    Geometry map(Function<Run, double[]> coordinates);

    /**
     * A point, a line or a ring.
     *
     * @param xy each vertex's x and y in turn
     */
    @SuppressWarnings("ArrayRecordComponent") // never compared, and too large to copy
    record Run(ShapeType type, double[] xy) implements Geometry {
        /** A ring, which is closed if it was not. */
        public static Run ring(double[] xy) {
            int length = xy.length;
            if (length == 0 || (xy[0] == xy[length - 2] && xy[1] == xy[length - 1])) {
                return new Run(ShapeType.RING, xy);
            }
            double[] closed = Arrays.copyOf(xy, length + 2);
            System.arraycopy(xy, 0, closed, length, 2);
            return new Run(ShapeType.RING, closed);
        }

        @Override
        public Geometry map(Function<Run, double[]> coordinates) {
            return new Run(type, coordinates.apply(this));
        }
    }

    /** A polygon of rings, or a collection of shapes. */
    record Group(ShapeType type, List<? extends Geometry> parts) implements Geometry {
        @Override
        public Geometry map(Function<Run, double[]> coordinates) {
            return new Group(
                    type, parts.stream().map(part -> part.map(coordinates)).toList());
        }
    }
}
