package dev.millrace.internal.base.files;

import dev.millrace.kernels.collect.Gather;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;

/**
 * Writes arrays one after the other, for an {@link ArrayReader}. Each is its length in 4 bytes, the width of its items in
 * 1, and the items, all little-endian. Integers take the least of 0, 1, 2, 4 and 8 bytes that holds them all.
 */
public final class ArrayWriter {
    static final int CHUNK_ITEMS = 1 << 14;

    /** A loop that is called often is compiled sooner than one that runs long. */
    private static final int NARROWED_AT_ONCE = 1 << 10;

    private final OutputStream bytes;
    /** Its first {@code used} bytes have yet to be written. */
    private final byte[] buffer = new byte[2 * CHUNK_ITEMS * Long.BYTES];

    private final List<Long> sections = new ArrayList<>();
    private int used;
    private long flushed;

    /** Moves the items [first, first + count) between an array and the start of a buffer. */
    interface Copier {
        void copy(ByteBuffer buffer, int first, int count);
    }

    public ArrayWriter(OutputStream bytes) {
        this.bytes = bytes;
    }

    /** Notes the place of the next array, so that a reader can start there. */
    public void startSection() {
        sections.add(position());
    }

    /** The place of the next array. */
    public long position() {
        return flushed + used;
    }

    public List<Long> sections() {
        return List.copyOf(sections);
    }

    public void text(String text) throws IOException {
        longs(text.codePoints().asLongStream().toArray());
    }

    public void ints(int[] items) throws IOException {
        Copier copier = (to, first, count) -> to.asIntBuffer().put(items, first, count);
        write(items.length, Integer.BYTES, copier);
    }

    public void doubles(double[] items) throws IOException {
        Copier copier = (to, first, count) -> to.asDoubleBuffer().put(items, first, count);
        write(items.length, Double.BYTES, copier);
    }

    /** The items at some indices. They take half the room if floats hold them all exactly, as they do most whole numbers. */
    public void numbers(double[] items, int[] indices) throws IOException {
        float[] narrow = new float[indices.length];
        boolean areExact = true;
        for (int first = 0; areExact && first < indices.length; first += NARROWED_AT_ONCE) {
            areExact = Gather.floats(items, indices, first, Math.min(indices.length, first + NARROWED_AT_ONCE), narrow);
        }
        if (areExact) {
            write(
                    narrow.length,
                    Float.BYTES,
                    (to, first, count) -> to.asFloatBuffer().put(narrow, first, count));
        } else {
            doubles(Gather.doubles(items, indices));
        }
    }

    public void longs(long[] items) throws IOException {
        int width = width(items);
        write(items.length, width, (to, first, count) -> {
            if (width == Long.BYTES) {
                to.asLongBuffer().put(items, first, count);
                return;
            }
            // Each item's spare bytes are overwritten by the next.
            for (int i = 0; i < count; i++) {
                to.putLong(i * width, items[first + i]);
            }
        });
    }

    private static int width(long[] items) {
        long any = 0;
        long sizes = 0;
        for (long item : items) {
            any |= item;
            sizes |= item ^ (item >> 63);
        }
        return any == 0 ? 0 : sizes < 1L << 7 ? 1 : sizes < 1L << 15 ? 2 : sizes < 1L << 31 ? 4 : 8;
    }

    private void write(int length, int width, Copier copier) throws IOException {
        room(Integer.BYTES + 1).putInt(length).put((byte) width);
        for (int first = 0; width > 0 && first < length; first += CHUNK_ITEMS) {
            int count = Math.min(CHUNK_ITEMS, length - first);
            copier.copy(room(count * width), first, count);
        }
    }

    /** Takes the next bytes of the buffer. The 8 after them may be overwritten. */
    private ByteBuffer room(int size) throws IOException {
        if (used + size + Long.BYTES > buffer.length) {
            flush();
        }
        used += size;
        return ByteBuffer.wrap(buffer, used - size, size + Long.BYTES).slice().order(ByteOrder.LITTLE_ENDIAN);
    }

    /** Must be called after the last array. */
    public void flush() throws IOException {
        bytes.write(buffer, 0, used);
        flushed += used;
        used = 0;
    }
}
