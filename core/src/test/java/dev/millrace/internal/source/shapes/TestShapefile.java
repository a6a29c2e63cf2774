package dev.millrace.internal.source.shapes;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** Writes shapefiles, as ESRI's technical description lays them out. */
public final class TestShapefile {
    public static final String WGS84 =
            "GEOGCS[\"GCS_WGS_1984\",DATUM[\"D_WGS_1984\",SPHEROID[\"WGS_1984\",6378137.0,298.257223563]],"
                    + "PRIMEM[\"Greenwich\",0.0],UNIT[\"Degree\",0.0174532925199433]]";

    private static final int WIDTH = 20;

    private TestShapefile() {}

    public static double[] square(double x, double y, double side) {
        return new double[] {x, y, x + side, y, x + side, y + side, x, y + side, x, y};
    }

    /** A record of this type. Those with heights or measures get zeros for them. */
    public static byte[] shape(int type, double[]... parts) {
        int points = Stream.of(parts).mapToInt(part -> part.length / 2).sum();
        ByteBuffer bytes = ByteBuffer.allocate(100 + 4 * parts.length + 24 * points)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putInt(type);
        if (type % 10 == 8) {
            bytes.put(new byte[32]).putInt(points);
        } else if (type % 10 > 1) {
            bytes.put(new byte[32]).putInt(parts.length).putInt(points);
            int start = 0;
            for (double[] part : parts) {
                bytes.putInt(start);
                start += part.length / 2;
            }
        }
        Stream.of(parts).flatMapToDouble(DoubleStream::of).forEach(bytes::putDouble);
        return Arrays.copyOf(bytes.array(), bytes.position() + (type < 10 ? 0 : type % 10 == 1 ? 8 : 16 + 8 * points));
    }

    public static byte[] shp(byte[]... shapes) {
        ByteBuffer bytes = ByteBuffer.allocate(
                100 + Stream.of(shapes).mapToInt(shape -> 8 + shape.length).sum());
        bytes.putInt(0, 9994)
                .putInt(24, bytes.capacity() / 2)
                .put(32, shapes.length == 0 ? 5 : shapes[0][0])
                .position(100);
        for (int i = 0; i < shapes.length; i++) {
            bytes.putInt(i + 1).putInt(shapes[i].length / 2).put(shapes[i]);
        }
        return bytes.array();
    }

    /** An index that gives these places in the .shp file, in bytes, to records of one length. */
    public static byte[] shx(int length, int... offsets) {
        ByteBuffer bytes = ByteBuffer.allocate(100 + 8 * offsets.length);
        bytes.putInt(0, 9994).putInt(24, bytes.capacity() / 2).position(100);
        for (int offset : offsets) {
            bytes.putInt(offset / 2).putInt(length / 2);
        }
        return bytes.array();
    }

    /**
     * A table.
     *
     * @param fields such as "NAME:C0,AREA:N2", with each one's type and decimals
     * @param rows values with commas between them, after a star if the row is deleted
     */
    public static byte[] dbf(Charset charset, int language, String fields, String... rows) {
        String[] each = fields.split(",", -1);
        int header = 33 + 32 * each.length;
        int length = 1 + WIDTH * each.length;
        ByteBuffer bytes = ByteBuffer.allocate(header + rows.length * length).order(ByteOrder.LITTLE_ENDIAN);
        bytes.putInt(3)
                .putInt(rows.length)
                .putShort((short) header)
                .putShort((short) length)
                .put(29, (byte) language);
        for (int i = 0; i < each.length; i++) {
            String[] field = each[i].split(":", -1);
            int at = 32 + 32 * i;
            bytes.put(at, field[0].getBytes(charset))
                    .put(at + 11, (byte) field[1].charAt(0))
                    .put(at + 16, (byte) WIDTH)
                    .put(at + 17, (byte) (field[1].charAt(1) - '0'));
        }
        bytes.put(header - 1, (byte) 0x0D);
        Arrays.fill(bytes.array(), header, bytes.capacity(), (byte) ' ');
        for (int row = 0; row < rows.length; row++) {
            bytes.put(header + row * length, (byte) (rows[row].startsWith("*") ? '*' : ' '));
            String[] values = rows[row].split(",", -1);
            for (int i = 0; i < values.length; i++) {
                bytes.put(header + row * length + 1 + i * WIDTH, values[i].getBytes(charset));
            }
        }
        return bytes.array();
    }

    public static byte[] zip(Map<String, byte[]> files) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
            for (Map.Entry<String, byte[]> file : new TreeMap<>(files).entrySet()) {
                zip.putNextEntry(new ZipEntry(file.getKey()));
                zip.write(file.getValue());
            }
        }
        return bytes.toByteArray();
    }

    public static byte[] gzip(byte[] plain) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (GZIPOutputStream packed = new GZIPOutputStream(bytes)) {
            packed.write(plain);
        }
        return bytes.toByteArray();
    }
}
