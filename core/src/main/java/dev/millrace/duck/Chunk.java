package dev.millrace.duck;

import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import java.util.BitSet;
import org.duckdb.DuckDBDataChunkReader;

/** Some rows of a pulled query, valid only during the call that hands them over. A null's value is undefined. */
public final class Chunk {
    private final DuckDBDataChunkReader reader;

    Chunk(DuckDBDataChunkReader reader) {
        this.reader = reader;
    }

    public int rows() {
        return (int) reader.rowCount();
    }

    /** Copies a column of 32-bit values. */
    public void copy(int column, int[] into, int at) {
        Vectors.data(reader.vector(column)).asIntBuffer().get(into, at, rows());
    }

    /** Copies a column of 64-bit values to one array, or of 128-bit values to two, the low word first. */
    public void copy(int column, long[][] into, int at) {
        if (into.length == 0) {
            return;
        }
        LongBuffer data = Vectors.data(reader.vector(column)).asLongBuffer();
        if (into.length == 1) {
            data.get(into[0], at, rows());
            return;
        }
        for (int word = 0; word < into.length; word++) {
            for (int row = 0, rows = rows(); row < rows; row++) {
                into[word][at + row] = data.get(row * into.length + word);
            }
        }
    }

    /** Sets the bit {@code at + row} for each row in which a column is null. */
    public void copyNulls(int column, BitSet into, int at) {
        ByteBuffer validity = Vectors.validity(reader.vector(column));
        for (int first = 0; validity != null && first < rows(); first += Long.SIZE) {
            for (long nulls = ~validity.getLong(first / Byte.SIZE); nulls != 0; nulls &= nulls - 1) {
                int row = first + Long.numberOfTrailingZeros(nulls);
                if (row < rows()) {
                    into.set(at + row);
                }
            }
        }
    }
}
