package dev.millrace.kernels.model;

import java.util.Arrays;

/** Sorts in linear time, from the lowest digit up. */
final class RadixSort {
    private static final int DIGIT_BITS = 8;

    private RadixSort() {}

    /** The indexes of some keys, in their order as unsigned numbers. */
    static int[] orderOf(long[] keys) {
        int[] order = new int[keys.length];
        Arrays.setAll(order, row -> row);
        int[] spare = new int[keys.length];
        for (int shift = 0; shift < Long.SIZE; shift += 2 * DIGIT_BITS) {
            sortByDigit(keys, shift, order, spare);
            sortByDigit(keys, shift + DIGIT_BITS, spare, order);
        }
        return order;
    }

    private static void sortByDigit(long[] keys, int shift, int[] from, int[] into) {
        int mask = (1 << DIGIT_BITS) - 1;
        int[] starts = new int[mask + 2];
        for (long key : keys) {
            starts[((int) (key >>> shift) & mask) + 1]++;
        }
        for (int digit = 0; digit < mask; digit++) {
            starts[digit + 1] += starts[digit];
        }
        for (int row : from) {
            into[starts[(int) (keys[row] >>> shift) & mask]++] = row;
        }
    }

    static void arrange(double[] values, int[] order) {
        double[] before = values.clone();
        for (int row = 0; row < values.length; row++) {
            values[row] = before[order[row]];
        }
    }
}
