package dev.millrace.kernels.model;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;
import org.ejml.dense.row.decomposition.TriangularSolver_DDRM;

/**
 * The R of a QR factorisation of some columns and a response, to which rows can be added. Householder reflections fold
 * each tile of rows into it, so it is as stable as factorising the whole matrix, which is never held.
 */
final class IncrementalQr {
    /** A smaller sum of squares is only rounding error, and its reciprocal could overflow. */
    private static final double MIN_SUM_OF_SQUARES = 1e-280;

    private final int width;

    /** By rows. The last row and column are the response's. */
    private final double[][] cells;

    IncrementalQr(int width) {
        this.width = width;
        this.cells = new double[width + 1][width + 1];
    }

    /** The number of columns, without the response. */
    int width() {
        return width;
    }

    IncrementalQr copy() {
        IncrementalQr copy = new IncrementalQr(width);
        for (int row = 0; row <= width; row++) {
            System.arraycopy(cells[row], 0, copy.cells[row], 0, width + 1);
        }
        return copy;
    }

    /** Adds the first rows of a tile, which it overwrites. The tile is by columns, and its last is the response. */
    void add(double[][] tile, int rows) {
        double[] products = new double[width + 1];
        for (int pivot = 0; pivot <= width; pivot++) {
            multiply(tile, pivot, rows, products);
            if (products[pivot] < MIN_SUM_OF_SQUARES) {
                continue;
            }
            double[] top = cells[pivot];
            double diagonal = -Math.copySign(Math.sqrt(top[pivot] * top[pivot] + products[pivot]), top[pivot]);
            double head = top[pivot] - diagonal;
            double scale = 1 / (diagonal * head);
            top[pivot] = diagonal;
            for (int column = pivot + 1; column <= width; column++) {
                double multiple = (head * top[column] + products[column]) * scale;
                top[column] += multiple * head;
                addMultiple(multiple, tile[pivot], tile[column], rows);
            }
        }
    }

    /**
     * The inner products of a column with itself and those after it. Four independent sums at a time keep the processor
     * busy.
     */
    private static void multiply(double[][] tile, int pivot, int rows, double[] products) {
        double[] with = tile[pivot];
        int last = tile.length - 1;
        for (int column = pivot; column <= last; column += 4) {
            double[] a = tile[column];
            double[] b = tile[Math.min(column + 1, last)];
            double[] c = tile[Math.min(column + 2, last)];
            double[] d = tile[Math.min(column + 3, last)];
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

    static void addMultiple(double multiple, double[] of, double[] to, int rows) {
        for (int row = 0; row < rows; row++) {
            to[row] += multiple * of[row];
        }
    }

    boolean isFinite() {
        return IntStream.rangeClosed(0, width).allMatch(column -> Double.isFinite(squares(column)));
    }

    /** The sum of a column's squares over all the rows that were added. */
    double squares(int column) {
        double sum = 0;
        for (int row = 0; row <= column; row++) {
            sum += cells[row][column] * cells[row][column];
        }
        return sum;
    }

    /** The columns of which more than this share of their length is left once the earlier such columns are taken out. */
    int[] independentColumns(double tolerance) {
        IncrementalQr rest = copy();
        int[] kept = new int[width];
        int count = 0;
        for (int column = 0; column < width; column++) {
            if (Math.abs(rest.cells[column][column]) > tolerance * Math.sqrt(squares(column))) {
                kept[count++] = column;
            } else {
                // The row still holds part of the later columns, which goes back to the rows below it.
                double[][] row = new double[width + 1][1];
                for (int later = column + 1; later <= width; later++) {
                    row[later][0] = rest.cells[column][later];
                }
                rest.add(row, 1);
            }
        }
        return Arrays.copyOf(kept, count);
    }

    /** The R factor of the same rows with only these columns, in their order, and the response. */
    IncrementalQr select(int[] columns) {
        if (columns.length == width) {
            return this;
        }
        double[][] tile = new double[columns.length + 1][width + 1];
        for (int i = 0; i <= columns.length; i++) {
            for (int row = 0; row <= width; row++) {
                tile[i][row] = cells[row][i < columns.length ? columns[i] : width];
            }
        }
        IncrementalQr selected = new IncrementalQr(columns.length);
        selected.add(tile, width + 1);
        return selected;
    }

    /** The coefficients of least squares. The columns must be independent. */
    double[] solve() {
        double[] coefficients = new double[width];
        Arrays.setAll(coefficients, row -> cells[row][width]);
        TriangularSolver_DDRM.solveU(square().data, coefficients, width);
        return coefficients;
    }

    /** The sum of the squared residuals that any coefficients leave. */
    double residualSquares(double[] coefficients) {
        double sum = 0;
        for (int row = 0; row <= width; row++) {
            double residual = cells[row][width];
            for (int column = row; column < width; column++) {
                residual -= cells[row][column] * coefficients[column];
            }
            sum += residual * residual;
        }
        return sum;
    }

    /** The lower triangle L for which L'L is the inverse of X'X. The columns must be independent. */
    DMatrixRMaj inverseRoot() {
        DMatrixRMaj lower = CommonOps_DDRM.transpose(square(), null);
        TriangularSolver_DDRM.invertLower(lower.data, width);
        return lower;
    }

    private DMatrixRMaj square() {
        DMatrixRMaj square = new DMatrixRMaj(width, width);
        for (int row = 0; row < width; row++) {
            System.arraycopy(cells[row], 0, square.data, row * width, width);
        }
        return square;
    }
}
