package dev.millrace.locate;

import dev.millrace.error.MillraceException;
import dev.millrace.kernels.polygon.PolygonIndex;
import dev.millrace.sql.DataFile;
import dev.millrace.task.Workbench;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.ref.SoftReference;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.util.HashMap;
import java.util.Map;

/** An index as a file: the lengths of its three arrays, and then each of them. A process loads each index once. */
final class IndexFile {
    private static final int PIECE = 1 << 15;

    /** By the hash of their file. The garbage collector drops those that no task is using if it needs the room. */
    private static final Map<String, SoftReference<PolygonIndex>> LOADED = new HashMap<>();

    private interface Copier {
        void copy(ByteBuffer buffer, int first, int count);
    }

    private IndexFile() {}

    static DataFile write(Workbench bench, PolygonIndex index) {
        int[] lengths = {index.coordinates().length, index.nodes().length, index.leaves().length};
        DataFile file = bench.writeBytes(".index", bytes -> {
            write(bytes, lengths);
            write(
                    bytes,
                    lengths[0],
                    Double.BYTES,
                    (buffer, first, count) -> buffer.asDoubleBuffer().put(index.coordinates(), first, count));
            write(bytes, index.nodes());
            write(bytes, index.leaves());
        });
        synchronized (LOADED) {
            LOADED.put(file.hash(), new SoftReference<>(index));
        }
        return file;
    }

    static PolygonIndex load(DataFile file) {
        synchronized (LOADED) {
            SoftReference<PolygonIndex> known = LOADED.get(file.hash());
            PolygonIndex index = known == null ? null : known.get();
            if (index == null) {
                index = read(file);
                LOADED.put(file.hash(), new SoftReference<>(index));
            }
            return index;
        }
    }

    private static void write(OutputStream bytes, int[] items) throws IOException {
        write(
                bytes,
                items.length,
                Integer.BYTES,
                (buffer, first, count) -> buffer.asIntBuffer().put(items, first, count));
    }

    private static void write(OutputStream bytes, int items, int width, Copier copier) throws IOException {
        ByteBuffer buffer = ByteBuffer.allocate(PIECE * width).order(ByteOrder.LITTLE_ENDIAN);
        for (int first = 0; first < items; first += PIECE) {
            int count = Math.min(PIECE, items - first);
            copier.copy(buffer, first, count);
            bytes.write(buffer.array(), 0, count * width);
        }
    }

    private static PolygonIndex read(DataFile file) {
        try (InputStream bytes = Files.newInputStream(file.path())) {
            int[] lengths = readInts(bytes, 3);
            double[] coordinates = new double[lengths[0]];
            read(
                    bytes,
                    lengths[0],
                    Double.BYTES,
                    (buffer, first, count) -> buffer.asDoubleBuffer().get(coordinates, first, count));
            return new PolygonIndex(readInts(bytes, lengths[1]), readInts(bytes, lengths[2]), coordinates);
        } catch (IOException e) {
            throw MillraceException.cannot("read the work folder", e);
        }
    }

    private static int[] readInts(InputStream bytes, int length) throws IOException {
        int[] items = new int[length];
        read(
                bytes,
                length,
                Integer.BYTES,
                (buffer, first, count) -> buffer.asIntBuffer().get(items, first, count));
        return items;
    }

    private static void read(InputStream bytes, int items, int width, Copier copier) throws IOException {
        for (int first = 0; first < items; first += PIECE) {
            int count = Math.min(PIECE, items - first);
            copier.copy(ByteBuffer.wrap(bytes.readNBytes(count * width)).order(ByteOrder.LITTLE_ENDIAN), first, count);
        }
    }
}
