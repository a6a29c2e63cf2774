package dev.millrace.kernels.model;

/** Evaluates a fitted model at new rows. */
public record Predictor(DesignMatrix design, LinkFunction link, Estimates estimates) {
    /** Gives each row its mean, and that mean's standard error by the delta method. A collinear column counts as 0. */
    public void predict(double[][] variables, double[] means, double[] errors) {
        int most = Math.min(DesignMatrix.STRIP, means.length);
        double[][] strip = new double[design.width()][most];
        double[] sums = new double[most];
        for (int first = 0; first < means.length; first += most) {
            int rows = Math.min(most, means.length - first);
            design.fill(variables, first, rows, strip);
            double[] squares = new double[rows];
            for (double[] weights : estimates.root()) {
                DesignMatrix.combine(weights, strip, rows, sums);
                for (int row = 0; row < rows; row++) {
                    squares[row] += sums[row] * sums[row];
                }
            }
            DesignMatrix.combine(estimates.coefficients(), strip, rows, sums);
            for (int row = 0; row < rows; row++) {
                means[first + row] = link.mean(sums[row]);
                errors[first + row] =
                        Math.sqrt(estimates.dispersion() * squares[row]) * Math.abs(link.slope(means[first + row]));
            }
        }
    }
}
