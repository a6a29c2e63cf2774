package dev.millrace.kernels.model;

/** Evaluates a fitted model at new rows. */
public record Predictor(DesignMatrix design, LinkFunction link, CoefficientEstimates estimates) {
    /** Gives each row its mean, and that mean's standard error by the delta method. A collinear column counts as 0. */
    public void predict(double[][] variables, double[] means, double[] errors) {
        int tileRows = Math.min(DesignMatrix.TILE_ROWS, means.length);
        double[][] tile = new double[design.width()][tileRows];
        double[] sums = new double[tileRows];
        for (int first = 0; first < means.length; first += tileRows) {
            int rows = Math.min(tileRows, means.length - first);
            design.fill(variables, first, rows, tile);
            double[] squares = new double[rows];
            for (double[] weights : estimates.root()) {
                DesignMatrix.combine(weights, tile, rows, sums);
                for (int row = 0; row < rows; row++) {
                    squares[row] += sums[row] * sums[row];
                }
            }
            DesignMatrix.combine(estimates.coefficients(), tile, rows, sums);
            for (int row = 0; row < rows; row++) {
                means[first + row] = link.mean(sums[row]);
                errors[first + row] =
                        Math.sqrt(estimates.dispersion() * squares[row]) * Math.abs(link.slope(means[first + row]));
            }
        }
    }
}
