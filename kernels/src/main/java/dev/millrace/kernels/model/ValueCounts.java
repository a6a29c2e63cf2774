package dev.millrace.kernels.model;

import dev.millrace.kernels.collect.IntList;
import dev.millrace.kernels.collect.LongDictionary;

/** How often each value occurs. Values mostly repeat, so only the distinct ones are sorted. */
final class ValueCounts {
    private final LongDictionary dictionary = new LongDictionary();
    private final IntList counts = new IntList();

    ValueCounts(double[] values) {
        for (double value : values) {
            int number = dictionary.of(bits(value));
            if (number == counts.size) {
                counts.add(0);
            }
            counts.items[number]++;
        }
    }

    /** In rising order. */
    double[] distinct() {
        long[] keys = dictionary.values();
        double[] values = new double[keys.length];
        for (int i = 0; i < keys.length; i++) {
            values[i] = Double.longBitsToDouble(keys[i]);
            // The bits of a negative number fall as it rises.
            keys[i] ^= keys[i] < 0 ? -1 : Long.MIN_VALUE;
        }
        RadixSort.arrange(values, RadixSort.orderOf(keys));
        return values;
    }

    int count(double value) {
        return counts.items[dictionary.find(bits(value))];
    }

    /** Adding zero makes the two zeros one. */
    private static long bits(double value) {
        return Double.doubleToRawLongBits(value + 0.0);
    }
}
