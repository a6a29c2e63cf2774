package dev.millrace.kernels.model;

import dev.millrace.kernels.collect.Gather;
import dev.millrace.kernels.collect.LongDictionary;

/**
 * How often each value occurs.
 *
 * @param distinct in rising order
 */
@SuppressWarnings("ArrayRecordComponent") // never compared
record ValueCounts(double[] distinct, double[] counts) {
    /** Whole numbers, such as days or minutes, are tallied in an array if it needs no more places than this for each. */
    private static final int MAX_PLACES_PER_VALUE = 4;

    static ValueCounts of(double[] values) {
        int least = Integer.MAX_VALUE;
        int greatest = Integer.MIN_VALUE;
        for (double value : values) {
            int whole = (int) value;
            if (whole != value) {
                return hashed(values);
            }
            least = Math.min(least, whole);
            greatest = Math.max(greatest, whole);
        }
        long places = (long) greatest - least + 1;
        return places > 0 && places <= Math.min((long) MAX_PLACES_PER_VALUE * values.length, Integer.MAX_VALUE / 2)
                ? listed(tally(values, least, (int) places), least)
                : hashed(values);
    }

    private static int[] tally(double[] values, int least, int places) {
        int[] tallies = new int[places];
        for (double value : values) {
            tallies[(int) value - least]++;
        }
        return tallies;
    }

    private static ValueCounts listed(int[] tallies, int least) {
        int count = 0;
        for (int tally : tallies) {
            count += Integer.signum(tally);
        }
        double[] distinct = new double[count];
        double[] counts = new double[count];
        // The last place has a value, so each empty one is overwritten.
        for (int place = 0, found = 0; place < tallies.length; place++) {
            distinct[found] = least + place;
            counts[found] = tallies[place];
            found += Integer.signum(tallies[place]);
        }
        return new ValueCounts(distinct, counts);
    }

    /** Values mostly repeat, so only the distinct ones are sorted. */
    private static ValueCounts hashed(double[] values) {
        LongDictionary dictionary = new LongDictionary();
        double[] counts = count(values, dictionary);
        long[] keys = dictionary.values();
        double[] distinct = new double[keys.length];
        for (int i = 0; i < keys.length; i++) {
            distinct[i] = Double.longBitsToDouble(keys[i]);
            // The bits of a negative number fall as it rises.
            keys[i] ^= keys[i] < 0 ? -1 : Long.MIN_VALUE;
        }
        int[] order = RadixSort.orderOf(keys);
        return new ValueCounts(Gather.doubles(distinct, order), Gather.doubles(counts, order));
    }

    /** Adding zero makes the two zeros one. */
    private static double[] count(double[] values, LongDictionary dictionary) {
        double[] counts = new double[values.length];
        for (double value : values) {
            counts[dictionary.of(Double.doubleToRawLongBits(value + 0.0))]++;
        }
        return counts;
    }
}
