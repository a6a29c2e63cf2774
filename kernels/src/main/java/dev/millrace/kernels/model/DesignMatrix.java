package dev.millrace.kernels.model;

import java.util.Arrays;
import java.util.List;

/**
 * The columns of a model matrix: the interaction terms, and then those of each smooth. It is only ever built one tile
 * of rows at a time.
 */
public record DesignMatrix(List<InteractionTerm> products, List<SmoothTerm> smooths) {
    /** The rows of a tile, which stays in the fastest cache. Being fixed, it also fixes the order of all rounding. */
    static final int TILE_ROWS = 256;

    public int width() {
        return products.size() + smooths.stream().mapToInt(SmoothTerm::width).sum();
    }

    boolean hasIntercept() {
        return !products.isEmpty() && products.get(0).multipliers().isEmpty();
    }

    /** Puts the rows [first, first + rows) at the start of the first {@link #width} columns of a tile. */
    void fill(double[][] variables, int first, int rows, double[][] tile) {
        int column = 0;
        for (InteractionTerm product : products) {
            product.fill(variables, first, rows, tile[column++]);
        }
        for (SmoothTerm smooth : smooths) {
            smooth.fill(variables, first, rows, tile, column);
            column += smooth.width();
        }
    }

    /** Reduces the rows, in one pass, to the R factor that least squares needs. */
    IncrementalQr reduce(TrainingRows sample) {
        return reduce(sample, (first, rows, tile) -> {});
    }

    /** Changes the rows of a tile, whose last column is the response. */
    interface Adjustment {
        void apply(int first, int rows, double[][] tile);
    }

    IncrementalQr reduce(TrainingRows sample, Adjustment adjustment) {
        int width = width();
        IncrementalQr triangle = new IncrementalQr(width);
        double[][] tile = new double[width + 1][Math.min(TILE_ROWS, sample.rows())];
        for (int first = 0; first < sample.rows(); first += TILE_ROWS) {
            int rows = Math.min(TILE_ROWS, sample.rows() - first);
            fill(sample.variables, first, rows, tile);
            System.arraycopy(sample.response, first, tile[width], 0, rows);
            adjustment.apply(first, rows, tile);
            triangle.add(tile, rows);
        }
        if (!triangle.isFinite()) {
            throw new UnfittableException("the values are too large to square. Scale them down with 'mutate'");
        }
        return triangle;
    }

    /** The linear predictor of each row. */
    double[] times(double[] coefficients, TrainingRows sample) {
        double[] result = new double[sample.rows()];
        double[][] tile = new double[width()][Math.min(TILE_ROWS, sample.rows())];
        double[] sums = new double[TILE_ROWS];
        for (int first = 0; first < sample.rows(); first += TILE_ROWS) {
            int rows = Math.min(TILE_ROWS, sample.rows() - first);
            fill(sample.variables, first, rows, tile);
            combine(coefficients, tile, rows, sums);
            System.arraycopy(sums, 0, result, first, rows);
        }
        return result;
    }

    /** Sums the first columns of a tile, each times its weight. A weight of NaN leaves its column out. */
    static void combine(double[] weights, double[][] tile, int rows, double[] sums) {
        Arrays.fill(sums, 0, rows, 0);
        for (int column = 0; column < weights.length; column++) {
            if (!Double.isNaN(weights[column])) {
                IncrementalQr.addMultiple(weights[column], tile[column], sums, rows);
            }
        }
    }
}
