package dev.millrace.kernels.collect;

import java.util.Arrays;

/** Numbers 64-bit values from 0, in the order in which they first come. */
public final class Numbering {
    private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

    private long[] values = new long[16];

    /** An open hash table, at most half full, of each number plus 1. */
    private int[] table = new int[32];

    private int size;

    public int size() {
        return size;
    }

    public int of(long value) {
        int slot = find(value);
        if (table[slot] > 0) {
            return table[slot] - 1;
        }
        values[size] = value;
        table[slot] = ++size;
        if (size == values.length) {
            grow();
        }
        return size - 1;
    }

    public long value(int number) {
        return values[number];
    }

    /** The values, by number. */
    public long[] values() {
        return Arrays.copyOf(values, size);
    }

    private int find(long value) {
        int mask = table.length - 1;
        int slot = (int) (((value ^ (value >>> 32)) * GOLDEN_RATIO) >>> Long.numberOfLeadingZeros(mask));
        while (table[slot] > 0 && values[table[slot] - 1] != value) {
            slot = (slot + 1) & mask;
        }
        return slot;
    }

    private void grow() {
        values = Arrays.copyOf(values, 2 * size);
        table = new int[4 * size];
        for (int number = 0; number < size; number++) {
            table[find(values[number])] = number + 1;
        }
    }
}
