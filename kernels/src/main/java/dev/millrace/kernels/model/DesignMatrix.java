package dev.millrace.kernels.model;

import java.util.Arrays;
import java.util.List;

/** The columns of a model matrix: the products, and then those of each smooth. It is only ever made a strip at a time. */
public record DesignMatrix(List<InteractionTerm> products, List<Smooth> smooths) {
    /** The rows of a strip, which stays in the fastest cache. Being fixed, it also fixes the order of all rounding. */
    static final int STRIP = 256;

    public int width() {
        return products.size() + smooths.stream().mapToInt(Smooth::width).sum();
    }

    boolean hasIntercept() {
        return !products.isEmpty() && products.get(0).multipliers().isEmpty();
    }

    /** Puts the rows [first, first + rows) at the start of the first {@link #width} columns of a strip. */
    void fill(double[][] variables, int first, int rows, double[][] strip) {
        int column = 0;
        for (InteractionTerm product : products) {
            product.fill(variables, first, rows, strip[column++]);
        }
        for (Smooth smooth : smooths) {
            smooth.fill(variables, first, rows, strip, column);
            column += smooth.width();
        }
    }

    /** One pass over the rows, which leaves all that least squares needs of them. */
    IncrementalQr reduce(TrainingRows sample) {
        return reduce(sample, (first, rows, strip) -> {});
    }

    /** Changes the rows of a strip, whose last column is the response. */
    interface Adjustment {
        void apply(int first, int rows, double[][] strip);
    }

    IncrementalQr reduce(TrainingRows sample, Adjustment adjustment) {
        int width = width();
        IncrementalQr triangle = new IncrementalQr(width);
        double[][] strip = new double[width + 1][Math.min(STRIP, sample.rows())];
        for (int first = 0; first < sample.rows(); first += STRIP) {
            int rows = Math.min(STRIP, sample.rows() - first);
            fill(sample.variables, first, rows, strip);
            System.arraycopy(sample.response, first, strip[width], 0, rows);
            adjustment.apply(first, rows, strip);
            triangle.add(strip, rows);
        }
        if (!triangle.isFinite()) {
            throw new UnfittableException("the values are too large to square. Scale them down with 'mutate'");
        }
        return triangle;
    }

    /** The linear predictor of each row. */
    double[] times(double[] coefficients, TrainingRows sample) {
        double[] result = new double[sample.rows()];
        double[][] strip = new double[width()][Math.min(STRIP, sample.rows())];
        double[] sums = new double[STRIP];
        for (int first = 0; first < sample.rows(); first += STRIP) {
            int rows = Math.min(STRIP, sample.rows() - first);
            fill(sample.variables, first, rows, strip);
            combine(coefficients, strip, rows, sums);
            System.arraycopy(sums, 0, result, first, rows);
        }
        return result;
    }

    /** Sums the first columns of a strip, each times its weight. A weight of NaN leaves its column out. */
    static void combine(double[] weights, double[][] strip, int rows, double[] sums) {
        Arrays.fill(sums, 0, rows, 0);
        for (int column = 0; column < weights.length; column++) {
            if (!Double.isNaN(weights[column])) {
                IncrementalQr.addMultiple(weights[column], strip[column], sums, rows);
            }
        }
    }
}
