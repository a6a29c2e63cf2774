package dev.millrace.kernels.model;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;
import org.ejml.dense.row.NormOps_DDRM;

/** The penalties of a design's smooths, as rows to put below its matrix with a response of zero. */
@SuppressWarnings("ArrayRecordComponent") // never compared
record SmoothingPenalties(DMatrixRMaj root, int[] smoothOfRow, int count) {
    /**
     * How much the starting weights shrink a typical coefficient. The value is mgcv's, so that both find the same local
     * minimum.
     */
    private static final double FIRST_SHRINKAGE = 0.4;

    static SmoothingPenalties of(DesignMatrix design) {
        List<DMatrixRMaj> roots =
                design.smooths().stream().map(SmoothTerm::penaltyRoot).toList();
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
        return new SmoothingPenalties(all, smoothOfRow, roots.size());
    }

    /** A column for each smooth, which is 1 in that smooth's rows and 0 in the others. */
    DMatrixRMaj indicators() {
        DMatrixRMaj indicators = new DMatrixRMaj(smoothOfRow.length, count);
        for (int row = 0; row < smoothOfRow.length; row++) {
            indicators.set(row, smoothOfRow[row], 1);
        }
        return indicators;
    }

    SmoothingPenalties select(int[] columns) {
        int[] rows = IntStream.range(0, root.numRows).toArray();
        DMatrixRMaj selected = CommonOps_DDRM.extract(root, rows, rows.length, columns, columns.length, null);
        return new SmoothingPenalties(selected, smoothOfRow, count);
    }

    /** The rows, with each smooth's penalty multiplied by the exponential of its weight. */
    DMatrixRMaj rows(double[] logWeights) {
        double[] factors = new double[smoothOfRow.length];
        Arrays.setAll(factors, row -> Math.exp(logWeights[smoothOfRow[row]] / 2));
        return scaled(factors);
    }

    /**
     * The rows, scaled to one length. They leave the same coefficients unpenalised, but none dominates the data where
     * knots are close.
     */
    DMatrixRMaj normalised(double length) {
        double[] factors = new double[root.numRows];
        Arrays.setAll(factors, row -> length / NormOps_DDRM.fastNormF(CommonOps_DDRM.extractRow(root, row, null)));
        return scaled(factors);
    }

    private DMatrixRMaj scaled(double[] factors) {
        DMatrixRMaj rows = root.copy();
        CommonOps_DDRM.multRows(factors, rows);
        return rows;
    }

    /** The R factor of the data with such rows appended. */
    static IncrementalQr below(IncrementalQr data, DMatrixRMaj rows) {
        double[][] tile = new double[rows.numCols + 1][rows.numRows];
        for (int row = 0; row < rows.numRows; row++) {
            for (int column = 0; column < rows.numCols; column++) {
                tile[column][row] = rows.unsafe_get(row, column);
            }
        }
        IncrementalQr both = data.copy();
        both.add(tile, rows.numRows);
        return both;
    }

    /** Log weights at which each penalty is about as strong as the data, judging by the diagonals of both. */
    double[] balancedWith(IncrementalQr data) {
        double[] weights = new double[count];
        double[] ratios = new double[root.numCols];
        for (int smooth = 0; smooth < count; smooth++) {
            double[] diagonal = diagonal(smooth);
            int[] own = IntStream.range(0, root.numCols)
                    .filter(column -> diagonal[column] > 0)
                    .toArray();
            double weight = Arrays.stream(own).mapToDouble(data::squares).sum()
                    / Arrays.stream(diagonal).sum();
            Arrays.stream(own).forEach(column -> ratios[column] = weight * diagonal[column] / data.squares(column));
            weights[smooth] = weight;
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

    private double[] diagonal(int smooth) {
        double[] diagonal = new double[root.numCols];
        for (int row = 0; row < root.numRows; row++) {
            for (int column = 0; smoothOfRow[row] == smooth && column < root.numCols; column++) {
                diagonal[column] += root.unsafe_get(row, column) * root.unsafe_get(row, column);
            }
        }
        return diagonal;
    }

    private static double shrinkage(double[] ratios, int power) {
        double factor = Math.pow(10, power);
        return Arrays.stream(ratios).map(ratio -> 1 / (1 + factor * ratio)).sum() / ratios.length;
    }
}
