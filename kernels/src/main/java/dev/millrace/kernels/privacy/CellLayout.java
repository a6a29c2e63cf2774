package dev.millrace.kernels.privacy;

import java.util.Arrays;

/** The cells of one group. Each is a set of the group's {@link CellItems patterns}, as a bit for each. */
final class CellLayout {
    private final int[] patterns;
    private final int width;
    /** The words of each question's cell, and then those of the remainder. */
    private final long[] cells;

    private final int remainder;

    CellLayout(int[] patterns, int questions) {
        this.patterns = patterns;
        this.width = patterns.length / Long.SIZE + 1;
        this.cells = new long[Math.multiplyExact(width, questions + 1)];
        this.remainder = questions;
    }

    /** Puts the pattern at a place into the cells of some questions. */
    void mark(int place, int[] questions) {
        for (int question : questions) {
            cells[question * width + place / Long.SIZE] |= 1L << place;
        }
    }

    /** How many patterns a question's cell has. */
    int size(int question) {
        int size = 0;
        for (int word = 0; word < width; word++) {
            size += Long.bitCount(cells[question * width + word]);
        }
        return size;
    }

    int[] patternsOf(int question) {
        int[] chosen = new int[size(question)];
        for (int word = 0, next = 0; word < width; word++) {
            for (long bits = cells[question * width + word]; bits != 0; bits &= bits - 1) {
                chosen[next++] = patterns[word * Long.SIZE + Long.numberOfTrailingZeros(bits)];
            }
        }
        return chosen;
    }

    /** Whether one cell lies inside another, and is not all of it. */
    boolean isNested(int inner, int outer) {
        long outside = 0;
        long differences = 0;
        for (int word = 0; word < width; word++) {
            outside |= cells[inner * width + word] & ~cells[outer * width + word];
            differences |= cells[inner * width + word] ^ cells[outer * width + word];
        }
        return outside == 0 && differences != 0;
    }

    boolean isSame(int one, int other) {
        return Arrays.equals(cells, one * width, (one + 1) * width, cells, other * width, (other + 1) * width);
    }

    /** Makes the remainder all of a cell. */
    void startRemainder(int question) {
        System.arraycopy(cells, question * width, cells, remainder * width, width);
    }

    void subtract(int question) {
        for (int word = 0; word < width; word++) {
            cells[remainder * width + word] &= ~cells[question * width + word];
        }
    }

    /** The patterns of the remainder. */
    int[] remainder() {
        return patternsOf(remainder);
    }
}
