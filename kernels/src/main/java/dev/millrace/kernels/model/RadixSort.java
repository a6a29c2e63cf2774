package dev.millrace.kernels.model;

import dev.millrace.kernels.collect.Gather;

/** Sorts in linear time, from the lowest digit up. */
final class RadixSort {
    private static final int DIGIT_BITS = 8;
    private static final int DIGIT_MASK = (1 << DIGIT_BITS) - 1;

    private RadixSort() {}

    /** The indexes of some keys, in their order as unsigned numbers. */
    static int[] orderOf(long[] keys) {
        long differing = 0;
        for (long key : keys) {
            differing |= key ^ keys[0];
        }
        return byDigits(keys, differing);
    }

    /** The same for keys that are spread evenly. Their highest digits leave few out of place, which are then inserted. */
    static int[] orderOfHashes(long[] keys) {
        int bits = Integer.SIZE - Integer.numberOfLeadingZeros(keys.length) + 2;
        int[] order = byDigits(keys, -1L << (Long.SIZE - bits));
        return insert(keys, order) ? order : orderOf(keys);
    }

    /** Sorts by insertion, but gives up and returns false rather than take more moves than there are keys. */
    private static boolean insert(long[] keys, int[] order) {
        int moves = 0;
        for (int next = 1; next < order.length && moves <= order.length; next++) {
            int row = order[next];
            int place = next;
            for (; place > 0 && keys[order[place - 1]] + Long.MIN_VALUE > keys[row] + Long.MIN_VALUE; place--) {
                order[place] = order[place - 1];
            }
            order[place] = row;
            moves += next - place;
        }
        return moves <= order.length;
    }

    /** Sorts by the digits in which a mask has any bit. */
    private static int[] byDigits(long[] keys, long mask) {
        int[] order = Gather.all(keys.length);
        int[] spare = new int[keys.length];
        for (int shift = 0; shift < Long.SIZE; shift += DIGIT_BITS) {
            if ((mask >>> shift & DIGIT_MASK) != 0) {
                sortByDigit(keys, shift, order, spare);
                int[] sorted = spare;
                spare = order;
                order = sorted;
            }
        }
        return order;
    }

    private static void sortByDigit(long[] keys, int shift, int[] from, int[] into) {
        int[] starts = new int[DIGIT_MASK + 2];
        for (long key : keys) {
            starts[((int) (key >>> shift) & DIGIT_MASK) + 1]++;
        }
        for (int digit = 0; digit < DIGIT_MASK; digit++) {
            starts[digit + 1] += starts[digit];
        }
        for (int row : from) {
            into[starts[(int) (keys[row] >>> shift) & DIGIT_MASK]++] = row;
        }
    }

    static void arrange(double[] values, int[] order) {
        Gather.doubles(values.clone(), order, values);
    }
}
