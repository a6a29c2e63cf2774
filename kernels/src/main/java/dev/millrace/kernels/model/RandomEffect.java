package dev.millrace.kernels.model;

import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;

/**
 * A coefficient for each level of a factor, all drawn towards zero: mgcv's {@code bs = "re"}.
 *
 * @param levels 0 for a number, which gets one slope
 */
public record RandomEffect(int levels) implements SmoothBasis {
    @Override
    public int distinctValues() {
        return levels == 0 ? Integer.MAX_VALUE : levels;
    }

    @Override
    public int width() {
        return Math.max(levels, 1);
    }

    @Override
    public DMatrixRMaj penaltyRoot() {
        return CommonOps_DDRM.identity(width());
    }

    @Override
    public boolean shrinksToZero() {
        return true;
    }

    @Override
    public void fill(double[] values, int first, int rows, double[][] tile, int column) {
        if (levels == 0) {
            System.arraycopy(values, first, tile[column], 0, rows);
        }
        for (int level = 0; level < levels; level++) {
            double[] indicator = tile[column + level];
            for (int row = 0; row < rows; row++) {
                indicator[row] = values[first + row] == level ? 1 : 0;
            }
        }
    }
}
