package dev.millrace.kernels.model;

import dev.millrace.kernels.collect.Ints;
import dev.millrace.kernels.collect.Numbering;
import java.util.Arrays;

/** How often each value occurs. Values mostly repeat, so only the distinct ones are sorted. */
final class Frequencies {
    private final Numbering numbering = new Numbering();
    private final Ints counts = new Ints();

    Frequencies(double[] values) {
        for (double value : values) {
            int number = numbering.of(bits(value));
            if (number == counts.size) {
                counts.add(0);
            }
            counts.items[number]++;
        }
    }

    /** In rising order. */
    double[] distinct() {
        double[] values = new double[numbering.size()];
        Arrays.setAll(values, number -> Double.longBitsToDouble(numbering.value(number)));
        Arrays.sort(values);
        return values;
    }

    int count(double value) {
        return counts.items[numbering.find(bits(value))];
    }

    /** Adding zero makes the two zeros one. */
    private static long bits(double value) {
        return Double.doubleToRawLongBits(value + 0.0);
    }
}
