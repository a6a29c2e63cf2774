package dev.millrace.kernels.model;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;

/** The penalties of a design's smooths, as rows to put below its matrix with a response of zero. */
final class Penalties {
    /** What the first guess leaves of a typical coefficient. The value is mgcv's, so both start in the same valley. */
    private static final double FIRST_SHRINKAGE = 0.4;

    private final DMatrixRMaj root;
    private final int[] smoothOfRow;
    private final int count;

    private Penalties(DMatrixRMaj root, int[] smoothOfRow, int count) {
        this.root = root;
        this.smoothOfRow = smoothOfRow;
        this.count = count;
    }

    static Penalties of(Design design) {
        List<DMatrixRMaj> roots =
                design.smooths().stream().map(Smooth::penaltyRoot).toList();
        int[] smoothOfRow =
                new int[roots.stream().mapToInt(root -> root.numRows).sum()];
        DMatrixRMaj all = new DMatrixRMaj(smoothOfRow.length, design.width());
        for (int smooth = 0, row = 0, column = design.products().size(); smooth < roots.size(); smooth++) {
            DMatrixRMaj root = roots.get(smooth);
            CommonOps_DDRM.insert(root, all, row, column);
            Arrays.fill(smoothOfRow, row, row + root.numRows, smooth);
            row += root.numRows;
            column += root.numCols;
        }
        return new Penalties(all, smoothOfRow, roots.size());
    }

    int count() {
        return count;
    }

    int smoothOf(int row) {
        return smoothOfRow[row];
    }

    Penalties select(int[] columns) {
        DMatrixRMaj selected = new DMatrixRMaj(root.numRows, columns.length);
        for (int row = 0; row < root.numRows; row++) {
            for (int i = 0; i < columns.length; i++) {
                selected.set(row, i, root.get(row, columns[i]));
            }
        }
        return new Penalties(selected, smoothOfRow, count);
    }

    /** The rows, with each smooth's penalty multiplied by the exponential of its weight. */
    DMatrixRMaj rows(double[] logWeights) {
        DMatrixRMaj rows = root.copy();
        double[] factors = new double[smoothOfRow.length];
        Arrays.setAll(factors, row -> Math.exp(logWeights[smoothOfRow[row]] / 2));
        for (int row = 0, at = 0; row < rows.numRows; row++) {
            for (int column = 0; column < rows.numCols; column++) {
                rows.data[at++] *= factors[row];
            }
        }
        return rows;
    }

    /** The triangle of the data with such rows below it. */
    static Triangle below(Triangle data, DMatrixRMaj rows) {
        double[][] strip = new double[rows.numCols + 1][rows.numRows];
        for (int row = 0; row < rows.numRows; row++) {
            for (int column = 0; column < rows.numCols; column++) {
                strip[column][row] = rows.unsafe_get(row, column);
            }
        }
        Triangle both = data.copy();
        both.add(strip, rows.numRows);
        return both;
    }

    /** Log weights at which each penalty is about as strong as the data, judging by the diagonals of both. */
    double[] balancedWith(Triangle data) {
        double[][] diagonals = new double[count][root.numCols];
        for (int row = 0; row < root.numRows; row++) {
            for (int column = 0; column < root.numCols; column++) {
                diagonals[smoothOfRow[row]][column] += root.get(row, column) * root.get(row, column);
            }
        }
        double[] weights = new double[count];
        double[] ratios = new double[root.numCols];
        for (int smooth = 0; smooth < count; smooth++) {
            double[] diagonal = diagonals[smooth];
            int[] own = IntStream.range(0, root.numCols)
                    .filter(column -> diagonal[column] > 0)
                    .toArray();
            weights[smooth] = Arrays.stream(own).mapToDouble(data::squares).sum()
                    / Arrays.stream(diagonal).sum();
            for (int column : own) {
                ratios[column] = weights[smooth] * diagonal[column] / data.squares(column);
            }
        }
        double[] penalised = Arrays.stream(ratios).filter(ratio -> ratio > 0).toArray();
        int power = 0;
        while (shrinkage(penalised, power) > FIRST_SHRINKAGE) {
            power++;
        }
        while (shrinkage(penalised, power) < FIRST_SHRINKAGE && power > Double.MIN_EXPONENT) {
            power--;
        }
        double common = power * Math.log(10);
        return Arrays.stream(weights).map(weight -> Math.log(weight) + common).toArray();
    }

    private static double shrinkage(double[] ratios, int power) {
        double factor = Math.pow(10, power);
        return Arrays.stream(ratios).map(ratio -> 1 / (1 + factor * ratio)).sum() / ratios.length;
    }
}
