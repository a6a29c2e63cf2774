package dev.millrace.shapes;

import dev.millrace.shapes.Geometry.Group;
import dev.millrace.shapes.Geometry.Run;
import dev.millrace.shapes.Geometry.ShapeType;
import java.io.IOException;
import java.io.InputStream;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The records of a .shp file, in order. No count in it is believed until the bytes that it counts have been read. */
final class Shp {
    private static final int FILE_CODE = 9994;
    private static final int HEADER_BYTES = 100;
    private static final int RECORD_HEADER_BYTES = 8;
    private static final int BOX_BYTES = 4 * Double.BYTES;

    private final InputStream bytes;
    private final Origin origin;
    private final int layerType;
    private long left;
    private long records;

    Shp(InputStream bytes, Origin origin) throws IOException {
        this.bytes = bytes;
        this.origin = origin;
        ByteBuffer header = ByteBuffer.wrap(bytes.readNBytes(HEADER_BYTES));
        if (header.limit() < HEADER_BYTES || header.getInt(0) != FILE_CODE) {
            throw origin.damaged("the .shp file does not start as a shapefile does");
        }
        left = 2 * Integer.toUnsignedLong(header.getInt(24)) - HEADER_BYTES;
        layerType = header.order(ByteOrder.LITTLE_ENDIAN).getInt(32);
    }

    boolean hasNext() {
        return left > 0;
    }

    ByteBuffer next() throws IOException {
        records++;
        long length = 2L * take(RECORD_HEADER_BYTES).getInt(Integer.BYTES);
        ByteBuffer record = take(length).order(ByteOrder.LITTLE_ENDIAN);
        if (length < Integer.BYTES || (record.getInt(0) != 0 && record.getInt(0) % 10 != layerType % 10)) {
            throw origin.damaged("record " + records + " of the .shp file is not a shape of the file's type");
        }
        return record;
    }

    private ByteBuffer take(long length) throws IOException {
        byte[] taken =
                length < 0 || length > Math.min(left, Integer.MAX_VALUE) ? new byte[0] : bytes.readNBytes((int) length);
        if (taken.length != length) {
            throw origin.damaged("the .shp file ends inside record " + records);
        }
        left -= length;
        return ByteBuffer.wrap(taken);
    }

    /** A record's shape. Heights and measures come after all else, so they are simply not read. */
    @Nullable
    Geometry shape(ByteBuffer record, Crs crs) {
        try {
            int type = record.getInt();
            return switch (type) {
                case 0 -> null;
                case 1, 11, 21 -> new Run(ShapeType.POINT, vertices(record, 1));
                case 8, 18, 28 -> points(record);
                case 3, 13, 23 -> lines(parts(record));
                case 5, 15, 25 ->
                    Rings.group(parts(record).stream().map(Run::ring).toList(), crs instanceof Crs.Degrees);
                default ->
                    throw origin.unsupported(
                            "holds shapes of type " + type + ", which are not points, lines or polygons");
            };
        } catch (BufferUnderflowException shortRecord) {
            throw new BadFeature("its shape counts more parts or points than it holds");
        }
    }

    private static Geometry points(ByteBuffer record) {
        record.get(new byte[BOX_BYTES]);
        List<Run> points = new ArrayList<>();
        for (int count = count(record, 2 * Double.BYTES); count > 0; count--) {
            points.add(new Run(ShapeType.POINT, vertices(record, 1)));
        }
        return new Group(ShapeType.POINTS, points);
    }

    private static Geometry lines(List<double[]> parts) {
        List<Run> lines = parts.stream().map(xy -> new Run(ShapeType.LINE, xy)).toList();
        return lines.size() == 1 ? lines.get(0) : new Group(ShapeType.LINES, lines);
    }

    private static List<double[]> parts(ByteBuffer record) {
        record.get(new byte[BOX_BYTES]);
        int count = count(record, Integer.BYTES);
        int[] starts = new int[count + 1];
        starts[count] = count(record, 2 * Double.BYTES);
        for (int i = 0; i < count; i++) {
            starts[i] = record.getInt();
        }
        List<double[]> parts = new ArrayList<>();
        for (int i = 0; i <= count; i++) {
            if (i == 0 ? starts[0] != 0 : starts[i] < starts[i - 1] || starts[i] > starts[count]) {
                throw new BadFeature("the parts of its shape are out of order");
            }
            if (i > 0) {
                parts.add(vertices(record, starts[i] - starts[i - 1]));
            }
        }
        return parts;
    }

    private static int count(ByteBuffer record, int bytesOfEach) {
        int count = record.getInt();
        if (count < 0 || count > record.remaining() / bytesOfEach) {
            throw new BufferUnderflowException();
        }
        return count;
    }

    private static double[] vertices(ByteBuffer record, int count) {
        double[] xy = new double[2 * count];
        record.asDoubleBuffer().get(xy);
        record.position(record.position() + xy.length * Double.BYTES);
        for (double value : xy) {
            // Shapefiles write "no data" as less than -1e38.
            if (!(Math.abs(value) < 1e38)) {
                throw new BadFeature("its shape has a coordinate that is not a finite number");
            }
        }
        return xy;
    }
}
