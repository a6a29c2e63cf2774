package dev.millrace.kernels.model;

import dev.millrace.kernels.collect.Gather;
import java.util.Arrays;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;

/** Loops over arrays of doubles. A matrix here is an array of columns. */
final class Vectors {
    private Vectors() {}

    static double[] ones(int rows) {
        double[] ones = new double[rows];
        Arrays.fill(ones, 1);
        return ones;
    }

    /** Among the first rows, or else their number. */
    static int firstNonZero(double[] values, int rows) {
        int row = 0;
        while (row < rows && values[row] == 0) {
            row++;
        }
        return row;
    }

    static double dot(double[] some, double[] others) {
        double sum = 0;
        for (int row = 0; row < some.length; row++) {
            sum += some[row] * others[row];
        }
        return sum;
    }

    /**
     * The inner products of the first rows of a vector with the columns [first, end). Four independent sums at a time keep
     * the processor busy.
     */
    static void dots(double[] with, int rows, double[][] columns, int first, int end, double[] products) {
        int last = end - 1;
        for (int column = first; column <= last; column += 4) {
            double[] a = columns[column];
            double[] b = columns[Math.min(column + 1, last)];
            double[] c = columns[Math.min(column + 2, last)];
            double[] d = columns[Math.min(column + 3, last)];
            double sumA = 0;
            double sumB = 0;
            double sumC = 0;
            double sumD = 0;
            for (int row = 0; row < rows; row++) {
                double value = with[row];
                sumA += value * a[row];
                sumB += value * b[row];
                sumC += value * c[row];
                sumD += value * d[row];
            }
            products[column] = sumA;
            products[Math.min(column + 1, last)] = sumB;
            products[Math.min(column + 2, last)] = sumC;
            products[Math.min(column + 3, last)] = sumD;
        }
    }

    static void scale(double factor, double[] values) {
        for (int row = 0; row < values.length; row++) {
            values[row] *= factor;
        }
    }

    static void addMultiple(double multiple, double[] of, double[] to, int rows) {
        for (int row = 0; row < rows; row++) {
            to[row] += multiple * of[row];
        }
    }

    /** Adds a multiple of one vector to each column from {@code first} on, reading it once for every four. */
    static void addToEach(double[] multiples, double[] of, double[][] columns, int first, int rows) {
        int column = first;
        for (; column + 3 < columns.length; column += 4) {
            addToFour(multiples, of, columns, column, rows);
        }
        for (; column < columns.length; column++) {
            addMultiple(multiples[column], of, columns[column], rows);
        }
    }

    private static void addToFour(double[] multiples, double[] of, double[][] columns, int first, int rows) {
        double forA = multiples[first];
        double forB = multiples[first + 1];
        double forC = multiples[first + 2];
        double forD = multiples[first + 3];
        double[] a = columns[first];
        double[] b = columns[first + 1];
        double[] c = columns[first + 2];
        double[] d = columns[first + 3];
        for (int row = 0; row < rows; row++) {
            double value = of[row];
            a[row] += forA * value;
            b[row] += forB * value;
            c[row] += forC * value;
            d[row] += forD * value;
        }
    }

    /** The sum of the first columns, each times its weight. A weight of NaN leaves its column out. */
    static double[] combine(double[] weights, double[][] columns, int rows) {
        double[] sums = new double[rows];
        addCombination(weights, columns, sums, rows);
        return sums;
    }

    /** Four columns at a time, where it can, save three passes over the sums. The order of the additions is the same. */
    static void addCombination(double[] weights, double[][] columns, double[] sums, int rows) {
        for (int column = 0; column < weights.length; ) {
            if (column + 3 < weights.length
                    && !Double.isNaN(
                            weights[column] + weights[column + 1] + weights[column + 2] + weights[column + 3])) {
                addFour(weights, columns, column, sums, rows);
                column += 4;
            } else {
                if (!Double.isNaN(weights[column])) {
                    addMultiple(weights[column], columns[column], sums, rows);
                }
                column++;
            }
        }
    }

    private static void addFour(double[] weights, double[][] columns, int first, double[] sums, int rows) {
        double ofA = weights[first];
        double ofB = weights[first + 1];
        double ofC = weights[first + 2];
        double ofD = weights[first + 3];
        double[] a = columns[first];
        double[] b = columns[first + 1];
        double[] c = columns[first + 2];
        double[] d = columns[first + 3];
        for (int row = 0; row < rows; row++) {
            sums[row] = sums[row] + ofA * a[row] + ofB * b[row] + ofC * c[row] + ofD * d[row];
        }
    }

    /** Adds absolute values. */
    static void addSizes(double[] of, double[] to) {
        for (int row = 0; row < to.length; row++) {
            to[row] += Math.abs(of[row]);
        }
    }

    /** The greatest absolute value. */
    static double greatestSize(double[] values) {
        double greatest = 0;
        for (double value : values) {
            if (Math.abs(value) > greatest) {
                greatest = Math.abs(value);
            }
        }
        return greatest;
    }

    /** Element by element. */
    static double[] times(double[] some, double[] others) {
        double[] products = new double[some.length];
        for (int row = 0; row < some.length; row++) {
            products[row] = some[row] * others[row];
        }
        return products;
    }

    /**
     * A matrix times the other columns of the Householder reflection that turns a vector onto one axis, in time linear in
     * its size. It takes over the matrix.
     */
    static double[][] timesOrthogonalTo(double[][] matrix, double[] vector, int axis) {
        int width = vector.length;
        double[] normal = new double[width];
        addMultiple(Math.copySign(1 / Math.sqrt(dot(vector, vector)), vector[axis]), vector, normal, width);
        normal[axis] += 1;
        double[] along = combine(normal, matrix, matrix[0].length);
        scale(-1 / normal[axis], normal);
        addToEach(normal, along, matrix, 0, along.length);
        double[][] others = Arrays.copyOf(matrix, width - 1);
        System.arraycopy(matrix, axis + 1, others, axis, width - 1 - axis);
        return others;
    }

    /** A matrix times its transpose. */
    static DMatrixRMaj productsOfRows(DMatrixRMaj matrix) {
        double[][] rows = rows(matrix);
        DMatrixRMaj products = new DMatrixRMaj(rows.length, rows.length);
        double[] sums = new double[rows.length];
        for (int row = 0; row < rows.length; row++) {
            dots(rows[row], matrix.numCols, rows, row, rows.length, sums);
            for (int other = row; other < rows.length; other++) {
                products.data[row * rows.length + other] = sums[other];
                products.data[other * rows.length + row] = sums[other];
            }
        }
        return products;
    }

    static double[][] copy(double[][] matrix) {
        double[][] copy = new double[matrix.length][];
        for (int column = 0; column < copy.length; column++) {
            copy[column] = matrix[column].clone();
        }
        return copy;
    }

    static double[][] rows(DMatrixRMaj matrix) {
        double[][] rows = new double[matrix.numRows][];
        for (int row = 0; row < rows.length; row++) {
            rows[row] = Arrays.copyOfRange(matrix.data, row * matrix.numCols, (row + 1) * matrix.numCols);
        }
        return rows;
    }

    static double[][] columns(DMatrixRMaj matrix) {
        return rows(CommonOps_DDRM.transpose(matrix, null));
    }

    static DMatrixRMaj columns(DMatrixRMaj matrix, int[] columns) {
        int[] rows = Gather.all(matrix.numRows);
        return CommonOps_DDRM.extract(matrix, rows, rows.length, columns, columns.length, null);
    }
}
