package dev.millrace.duck;

import java.nio.ByteBuffer;
import java.util.BitSet;
import org.duckdb.DuckDBDataChunkReader;

/**
 * Some rows of a pulled query, valid only during the call that hands them over. A null's value is undefined.
 *
 * <p>Each row goes to the index that {@code slots} gives for it.
 */
public final class Chunk {
    /** DuckDB's vector size. */
    public static final int MOST_ROWS = 2048;

    private final DuckDBDataChunkReader reader;
    private final long[] buffer;

    /** @param buffer room for two words of each row */
    Chunk(DuckDBDataChunkReader reader, long[] buffer) {
        this.reader = reader;
        this.buffer = buffer;
    }

    public int rows() {
        return (int) reader.rowCount();
    }

    /** Copies a column of 32-bit values, in order. */
    public void copy(int column, int[] into) {
        Vectors.data(reader.vector(column)).asIntBuffer().get(into, 0, rows());
    }

    /** Copies a column of 64-bit values to one array, or of 128-bit values to two, the low word first. */
    public void copy(int column, long[][] into, int[] slots) {
        if (into.length > 0) {
            Vectors.data(reader.vector(column)).asLongBuffer().get(buffer, 0, rows() * into.length);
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

    /** Sets a bit for each row in which a column is null. */
    public void copyNulls(int column, BitSet into, int[] slots) {
        ByteBuffer validity = Vectors.validity(reader.vector(column));
        for (int first = 0; validity != null && first < rows(); first += Long.SIZE) {
            for (long nulls = ~validity.getLong(first / Byte.SIZE); nulls != 0; nulls &= nulls - 1) {
                int row = first + Long.numberOfTrailingZeros(nulls);
                if (row < rows()) {
                    into.set(slots[row]);
                }
            }
        }
    }
}
