package dev.millrace.internal.step.stream.book;

import java.io.Serializable;
import java.util.Arrays;

/** One side of a book, in sorted arrays. The best level is last, since most updates are near it and then shift little. */
final class PriceLevels implements Serializable {
    /** Flips the bits of a price on the side where lower is better, which reverses their order. */
    private final long flip;

    private long[] ranks = new long[4];
    private long[] sizes = new long[4];
    private int count;

    PriceLevels(boolean higherIsBetter) {
        this.flip = higherIsBetter ? 0 : -1;
    }

    int count() {
        return count;
    }

    /** The price of a level, counting from 0 at the best. */
    long price(int level) {
        return ranks[count - 1 - level] ^ flip;
    }

    long size(int level) {
        return sizes[count - 1 - level];
    }

    void clear() {
        count = 0;
    }

    /** Sets the size at a price. Zero removes the level, if there is one. */
    void set(long price, long size) {
        long rank = price ^ flip;
        int index = firstAtLeast(rank);
        boolean exists = index < count && ranks[index] == rank;
        if (size != 0) {
            if (!exists) {
                shift(index, index + 1);
                ranks[index] = rank;
            }
            sizes[index] = size;
        } else if (exists) {
            shift(index + 1, index);
        }
    }

    /** A binary search whose steps compile to conditional moves, as a branch on a price cannot be predicted. */
    private int firstAtLeast(long rank) {
        int low = 0;
        for (int length = count; length > 1; length -= length >>> 1) {
            int middle = low + (length >>> 1);
            low = ranks[middle] < rank ? middle : low;
        }
        return count > 0 && ranks[low] < rank ? low + 1 : low;
    }

    /** Moves the levels from one index on, so that they start at another. */
    private void shift(int from, int to) {
        if (count + to - from > ranks.length) {
            ranks = Arrays.copyOf(ranks, 2 * count);
            sizes = Arrays.copyOf(sizes, 2 * count);
        }
        System.arraycopy(ranks, from, ranks, to, count - from);
        System.arraycopy(sizes, from, sizes, to, count - from);
        count += to - from;
    }
}
