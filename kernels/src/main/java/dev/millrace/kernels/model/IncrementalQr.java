package dev.millrace.kernels.model;

import dev.millrace.kernels.collect.Gather;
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

    /** Where earlier columns leave less than this share of a sum of squares, subtraction has taken all its digits. */
    private static final double ROUNDING_OF_PRODUCTS = 1e-14;

    private final int width;

    /** By rows. The last row and column are the response's. */
    private final double[][] cells;

    IncrementalQr(int width) {
        this.width = width;
        this.cells = new double[width + 1][width + 1];
    }

    /**
     * From X'X and X'y, by Cholesky's method. X may have collinear columns, whose rows stay zero. The sum of the squared
     * residuals is not known.
     */
    static IncrementalQr fromProducts(DMatrixRMaj ofColumns, double[] withResponse) {
        int width = withResponse.length;
        IncrementalQr triangle = new IncrementalQr(width);
        for (int pivot = 0; pivot < width; pivot++) {
            double[] row = new double[width + 1];
            System.arraycopy(ofColumns.data, pivot * width, row, 0, width);
            row[width] = withResponse[pivot];
            for (int earlier = 0; earlier < pivot; earlier++) {
                Vectors.addMultiple(-triangle.cells[earlier][pivot], triangle.cells[earlier], row, width + 1);
            }
            if (row[pivot] > ROUNDING_OF_PRODUCTS * ofColumns.get(pivot, pivot)) {
                Arrays.fill(row, 0, pivot, 0);
                Vectors.addMultiple(1 / Math.sqrt(row[pivot]), row, triangle.cells[pivot], width + 1);
            }
        }
        return triangle;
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

    /** The R factor of the same rows with some columns of zeros put before the column {@code start}. */
    IncrementalQr withZeroColumns(int start, int count) {
        IncrementalQr wider = new IncrementalQr(width + count);
        for (int row = 0; row <= width; row++) {
            double[] into = wider.cells[row < start ? row : row + count];
            System.arraycopy(cells[row], 0, into, 0, start);
            System.arraycopy(cells[row], start, into, start + count, width + 1 - start);
        }
        return wider;
    }

    /** Adds the first rows of a tile, which it overwrites. The tile is by columns, and its last is the response. */
    void add(double[][] tile, int rows) {
        double[] products = new double[width + 1];
        for (int pivot = 0; pivot <= width; pivot++) {
            if (Vectors.firstNonZero(tile[pivot], rows) == rows) {
                continue;
            }
            Vectors.dots(tile[pivot], rows, tile, pivot, width + 1, products);
            if (products[pivot] < MIN_SUM_OF_SQUARES) {
                continue;
            }
            double[] top = cells[pivot];
            double diagonal = -Math.copySign(Math.sqrt(top[pivot] * top[pivot] + products[pivot]), top[pivot]);
            double head = top[pivot] - diagonal;
            double scale = 1 / (diagonal * head);
            top[pivot] = diagonal;
            for (int column = pivot + 1; column <= width; column++) {
                products[column] = (head * top[column] + products[column]) * scale;
                top[column] += products[column] * head;
            }
            Vectors.addToEach(products, tile[pivot], tile, pivot + 1, rows);
        }
    }

    /** The R factor with more rows below, whose response is zero. */
    IncrementalQr above(DMatrixRMaj rows) {
        double[][] tile = new double[width + 1][rows.numRows];
        for (int row = 0; row < rows.numRows; row++) {
            for (int column = 0; column < width; column++) {
                tile[column][row] = rows.unsafe_get(row, column);
            }
        }
        IncrementalQr both = copy();
        both.add(tile, rows.numRows);
        return both;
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
        if (Arrays.equals(columns, Gather.all(width))) {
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
        for (int row = width - 1; row >= 0; row--) {
            coefficients[row] = residual(row, coefficients) / cells[row][row];
        }
        return coefficients;
    }

    /** The sum of the squared residuals that any coefficients leave. */
    double residualSquares(double[] coefficients) {
        double sum = 0;
        for (int row = 0; row <= width; row++) {
            double residual = residual(row, coefficients);
            sum += residual * residual;
        }
        return sum;
    }

    private double residual(int row, double[] coefficients) {
        double[] own = cells[row];
        double residual = own[width];
        for (int column = row; column < width; column++) {
            residual -= own[column] * coefficients[column];
        }
        return residual;
    }

    /** The lower triangle L for which L'L is the inverse of X'X. The columns must be independent. */
    DMatrixRMaj inverseRoot() {
        DMatrixRMaj lower = CommonOps_DDRM.transpose(square(), null);
        TriangularSolver_DDRM.invertLower(lower.data, width);
        return lower;
    }

    /** Some rows times the inverse of R. The columns must be independent. */
    DMatrixRMaj divide(DMatrixRMaj rows) {
        DMatrixRMaj quotient = new DMatrixRMaj(rows.numRows, width);
        double[] row = new double[width];
        for (int i = 0; i < rows.numRows; i++) {
            System.arraycopy(rows.data, i * width, row, 0, width);
            substituteForwards(row);
            System.arraycopy(row, 0, quotient.data, i * width, width);
        }
        return quotient;
    }

    private void substituteForwards(double[] row) {
        for (int pivot = Vectors.firstNonZero(row, width); pivot < width; pivot++) {
            double[] top = cells[pivot];
            double solved = row[pivot] / top[pivot];
            row[pivot] = solved;
            for (int column = pivot + 1; column < width; column++) {
                row[column] -= solved * top[column];
            }
        }
    }

    /** R itself, without the response. */
    DMatrixRMaj square() {
        DMatrixRMaj square = new DMatrixRMaj(width, width);
        for (int row = 0; row < width; row++) {
            System.arraycopy(cells[row], 0, square.data, row * width, width);
        }
        return square;
    }
}
