package dev.millrace.internal.base.files;

import static dev.millrace.internal.base.files.ArrayWriter.CHUNK_ITEMS;

import dev.millrace.error.MillraceException;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.LongStream;

/** Reads the arrays that an {@link ArrayWriter} wrote, in their order. */
public final class ArrayReader {
    /** Short arrays are read together, with one call to the system. */
    private static final int READ_AHEAD = 8 << 10;

    private final SeekableByteChannel channel;
    /** Its bytes [next, end) have been read from the file, but not yet used. */
    private byte[] buffer = new byte[0];

    private int next;
    private int end;
    private int length;
    private int width;

    public interface Reading<T> {
        T from(ArrayReader arrays) throws IOException;
    }

    private ArrayReader(SeekableByteChannel channel) {
        this.channel = channel;
    }

    /** Reads a file from a place at which an array starts. */
    public static <T> T read(Path file, long position, Reading<T> reading) {
        try (SeekableByteChannel channel = Files.newByteChannel(file)) {
            return reading.from(new ArrayReader(channel.position(position)));
        } catch (IOException e) {
            throw MillraceException.cannot("read " + file, e);
        }
    }

    public String text() throws IOException {
        int[] points = LongStream.of(longs()).mapToInt(Math::toIntExact).toArray();
        return new String(points, 0, points.length);
    }

    public int[] ints() throws IOException {
        int[] items = new int[start()];
        read((from, first, count) -> from.asIntBuffer().get(items, first, count));
        return items;
    }

    public double[] doubles() throws IOException {
        double[] items = new double[start()];
        read((from, first, count) -> from.asDoubleBuffer().get(items, first, count));
        return items;
    }

    public long[] longs() throws IOException {
        long[] items = new long[start()];
        int spareBits = Long.SIZE - Byte.SIZE * width;
        read((from, first, count) -> {
            if (spareBits == 0) {
                from.asLongBuffer().get(items, first, count);
                return;
            }
            for (int i = 0; i < count; i++) {
                items[first + i] = from.getLong(i * width) << spareBits >> spareBits;
            }
        });
        return items;
    }

    /**
     * Reads the items [first, first + count) of some doubles or {@link ArrayWriter#numbers} into an array, from the index {@code at}.
     * Any further read needs a {@link #seek}.
     */
    public void numbers(int first, int count, double[] into, int at) throws IOException {
        start();
        seek(position() + (long) first * width);
        length = count;
        if (width == Double.BYTES) {
            read((from, done, more) -> from.asDoubleBuffer().get(into, at + done, more));
            return;
        }
        float[] narrow = new float[Math.min(count, CHUNK_ITEMS)];
        read((from, done, more) -> {
            from.asFloatBuffer().get(narrow, 0, more);
            widen(narrow, more, into, at + done);
        });
    }

    private static void widen(float[] items, int count, double[] into, int at) {
        for (int i = 0; i < count; i++) {
            into[at + i] = items[i];
        }
    }

    public void skip() throws IOException {
        long bytes = (long) start() * width;
        seek(position() + bytes);
    }

    private long position() throws IOException {
        return channel.position() - (end - next);
    }

    /** Moves to another place at which an array starts. */
    public void seek(long position) throws IOException {
        long ahead = position - position();
        if (ahead >= 0 && ahead <= end - next) {
            next += (int) ahead;
        } else {
            channel.position(position);
            next = end;
        }
    }

    private int start() throws IOException {
        ByteBuffer header = take(Integer.BYTES + 1);
        length = header.getInt(0);
        width = header.get(Integer.BYTES);
        return length;
    }

    private void read(ArrayWriter.Copier copier) throws IOException {
        for (int first = 0; width > 0 && first < length; first += CHUNK_ITEMS) {
            int count = Math.min(CHUNK_ITEMS, length - first);
            copier.copy(take(count * width), first, count);
        }
    }

    /** The next bytes, and 8 more of any value, since each item is read as 8 bytes of which only its own are kept. */
    private ByteBuffer take(int bytes) throws IOException {
        if (end - next < bytes) {
            fill(bytes);
        }
        next += bytes;
        return ByteBuffer.wrap(buffer, next - bytes, bytes + Long.BYTES).slice().order(ByteOrder.LITTLE_ENDIAN);
    }

    private void fill(int bytes) throws IOException {
        int wanted = Math.max(bytes, READ_AHEAD);
        byte[] target = buffer.length < wanted + Long.BYTES ? new byte[wanted + Long.BYTES] : buffer;
        ByteBuffer filled = ByteBuffer.wrap(target, 0, wanted).put(buffer, next, end - next);
        while (filled.position() < bytes) {
            if (channel.read(filled) < 0) {
                throw new EOFException("it ends too soon");
            }
        }
        buffer = target;
        next = 0;
        end = filled.position();
    }
}
