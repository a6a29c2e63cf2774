package dev.millrace.kernels.model;

import dev.millrace.kernels.collect.GroupedIndex;

/**
 * Groups rows by a column of whole numbers, in which NaN is null.
 *
 * <p>The loops take a tile at a time. One that ran long would be optimised late, and until then every thread in it would
 * update the same counters, which is many times slower.
 */
public final class RowsByValue {
    private RowsByValue() {}

    /** For each number below a bound, those of the first rows that have it, and no null in any required column. */
    public static GroupedIndex of(double[] numbered, int rows, int bound, double[]... required) {
        int[] parts = new int[rows];
        for (int first = 0; first < rows; first += DesignMatrix.TILE_ROWS) {
            int end = Math.min(rows, first + DesignMatrix.TILE_ROWS);
            toParts(numbered, first, end, parts);
            for (double[] column : required) {
                dropNulls(column, first, end, parts);
            }
        }
        return new GroupedIndex(parts, bound);
    }

    private static void toParts(double[] numbered, int first, int end, int[] parts) {
        for (int row = first; row < end; row++) {
            parts[row] = numbered[row] >= 0 ? (int) numbered[row] : -1;
        }
    }

    private static void dropNulls(double[] column, int first, int end, int[] parts) {
        for (int row = first; row < end; row++) {
            if (Double.isNaN(column[row])) {
                parts[row] = -1;
            }
        }
    }
}
