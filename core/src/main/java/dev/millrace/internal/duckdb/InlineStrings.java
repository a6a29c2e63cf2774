package dev.millrace.internal.duckdb;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Reads and writes text of up to 12 bytes, which DuckDB stores inline in a vector: its length, its bytes, then zeros. Keys
 * and codes are usually that short and repeat, so recent strings are cached to avoid allocating them again.
 */
final class InlineStrings {
    private static final int WIDTH = 16;
    private static final int MAX_BYTES = WIDTH - Integer.BYTES;
    private static final int SLOT_BITS = 12;

    private final long[] words = new long[2 << SLOT_BITS];
    private final @Nullable String[] texts = new String[1 << SLOT_BITS];

    /** The text in a row that is not null, or null if it is too long to be inline. */
    @Nullable
    String read(ByteBuffer vector, int row) {
        long head = vector.getLong(row * WIDTH);
        int length = (int) head;
        if (length > MAX_BYTES) {
            return null;
        }
        long tail = vector.getLong(row * WIDTH + Long.BYTES);
        int slot = (int) (((head * 0x9E3779B97F4A7C15L + tail) * 0xC2B2AE3D27D4EB4FL) >>> (Long.SIZE - SLOT_BITS));
        if (texts[slot] == null || words[2 * slot] != head || words[2 * slot + 1] != tail) {
            byte[] bytes = new byte[length];
            vector.get(row * WIDTH + Integer.BYTES, bytes);
            texts[slot] = new String(bytes, UTF_8);
            words[2 * slot] = head;
            words[2 * slot + 1] = tail;
        }
        return texts[slot];
    }

    /** Writes UTF-8 bytes inline if they fit, and returns whether they did. */
    static boolean write(ByteBuffer vector, int row, byte[] text) {
        if (text.length > MAX_BYTES) {
            return false;
        }
        vector.putLong(row * WIDTH, text.length)
                .putLong(row * WIDTH + Long.BYTES, 0)
                .put(row * WIDTH + Integer.BYTES, text);
        return true;
    }
}
