package dev.millrace.internal.duckdb;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.BitSet;
import java.util.function.IntConsumer;
import org.duckdb.DuckDBDataChunkReader;
import org.duckdb.DuckDBReadableVector;
import org.jspecify.annotations.Nullable;

/**
 * Some rows of a pulled query, valid only during the call that hands them over. A null's value is undefined.
 *
 * <p>Each row goes to the index that {@code slots} gives for it, or they go in order from the index {@code first}.
 */
public final class DataChunk {
    /** DuckDB's vector size. */
    public static final int MAX_ROWS = 2048;

    private final DuckDBDataChunkReader reader;
    private final long[] buffer;
    private final InlineStrings texts;
    private final byte[] truths = new byte[MAX_ROWS];

    /** @param buffer room for two words of each row */
    DataChunk(DuckDBDataChunkReader reader, long[] buffer, InlineStrings texts) {
        this.texts = texts;
        this.reader = reader;
        this.buffer = buffer;
    }

    public int rows() {
        return (int) reader.rowCount();
    }

    /** Copies a column of 32-bit values, in order. */
    public void copy(int column, int[] into) {
        NativeVectors.data(reader.vector(column)).asIntBuffer().get(into, 0, rows());
    }

    /** Copies a column of 64-bit values to one array, or of 128-bit values to two, the low word first. */
    public void copy(int column, long[][] into, int[] slots) {
        if (into.length > 0) {
            NativeVectors.data(reader.vector(column)).asLongBuffer().get(buffer, 0, rows() * into.length);
        }
        for (int word = 0; word < into.length; word++) {
            scatter(buffer, word, into.length, into[word], slots, rows());
        }
    }

    private static void scatter(long[] from, int first, int step, long[] into, int[] slots, int rows) {
        for (int row = 0; row < rows; row++) {
            into[slots[row]] = from[first + row * step];
        }
    }

    /** Copies a column of 64-bit values. */
    public void copyWords(int column, long[] into, int first) {
        NativeVectors.data(reader.vector(column)).asLongBuffer().get(into, first, rows());
    }

    public void copyTexts(int column, @Nullable String[] into, int first) {
        DuckDBReadableVector vector = reader.vector(column);
        ByteBuffer data = NativeVectors.data(vector);
        ByteBuffer validity = NativeVectors.validity(vector);
        for (int row = 0, rows = rows(); row < rows; row++) {
            if (validity == null || isValid(validity, row)) {
                String text = texts.read(data, row);
                into[first + row] = text == null ? vector.getString(row) : text;
            }
        }
    }

    /** Sets one bit of each row's word if a column of booleans is true there. */
    public void markTrue(int column, long[] words, int bit) {
        int rows = rows();
        NativeVectors.data(reader.vector(column)).get(0, truths, 0, rows);
        forEachNull(column, row -> truths[row] = 0);
        for (int row = 0; row < rows; row++) {
            words[row] |= (long) truths[row] << bit;
        }
    }

    /** Notes for each row whether a column has a value. */
    public void copyPresence(int column, boolean[] into, int first) {
        ByteBuffer validity = NativeVectors.validity(reader.vector(column));
        Arrays.fill(into, first, first + rows(), true);
        for (int row = 0, rows = rows(); validity != null && row < rows; row++) {
            into[first + row] = isValid(validity, row);
        }
    }

    static boolean isValid(ByteBuffer validity, int row) {
        return (validity.get(row / Byte.SIZE) >> (row % Byte.SIZE) & 1) != 0;
    }

    /** Sets a bit for each row in which a column is null. */
    public void copyNulls(int column, BitSet into, int[] slots) {
        forEachNull(column, row -> into.set(slots[row]));
    }

    public void forEachNull(int column, IntConsumer action) {
        ByteBuffer validity = NativeVectors.validity(reader.vector(column));
        for (int first = 0; validity != null && first < rows(); first += Long.SIZE) {
            for (long nulls = ~validity.getLong(first / Byte.SIZE); nulls != 0; nulls &= nulls - 1) {
                int row = first + Long.numberOfTrailingZeros(nulls);
                if (row < rows()) {
                    action.accept(row);
                }
            }
        }
    }
}
