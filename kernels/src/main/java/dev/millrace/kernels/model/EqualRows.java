package dev.millrace.kernels.model;

import dev.millrace.kernels.collect.Gather;
import dev.millrace.kernels.collect.LongDictionary;
import java.util.Arrays;

/**
 * The sets of rows that agree in some columns, numbered in the order of their first rows.
 *
 * @param numbers the set of each row
 * @param firsts the first row of each set
 */
@SuppressWarnings("ArrayRecordComponent") // never compared
record EqualRows(int[] numbers, int[] firsts) {
    static EqualRows in(double[][] columns, int rows) {
        int[] numbers = new int[rows];
        int count = 1;
        for (int column = 0; column < columns.length && count < rows; column++) {
            LongDictionary values = new LongDictionary();
            LongDictionary pairs = new LongDictionary();
            for (int row = 0; row < rows; row++) {
                int value = values.of(Double.doubleToRawLongBits(columns[column][row]));
                numbers[row] = count == 1 ? value : pairs.of((long) numbers[row] << Integer.SIZE | value);
            }
            count = count == 1 ? values.size() : pairs.size();
        }
        int[] firsts = new int[count];
        for (int row = rows - 1; row >= 0; row--) {
            firsts[numbers[row]] = row;
        }
        return new EqualRows(numbers, firsts);
    }

    int count() {
        return firsts.length;
    }

    /** The columns, with only the first row of each set. */
    double[][] firstOf(double[][] columns) {
        return Arrays.stream(columns)
                .map(column -> Gather.doubles(column, firsts))
                .toArray(double[][]::new);
    }

    /** From a value for each row, the total of each set. */
    double[] sum(double[] values) {
        double[] sums = new double[count()];
        for (int row = 0; row < numbers.length; row++) {
            sums[numbers[row]] += values[row];
        }
        return sums;
    }

    /** From a value for each set, that of each row. */
    double[] spread(double[] values) {
        return Gather.doubles(values, numbers);
    }
}
