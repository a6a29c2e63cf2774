package dev.millrace.kernels.model;

import static java.lang.Double.NaN;

/**
 * How well a model fits. A score that does not apply is not finite.
 *
 * @param edf the effective degrees of freedom: the rank, less what penalties take away
 */
public record FitScores(
        double r2, double adjustedR2, double sigma, double edf, double gcv, double deviance, double aic) {
    public static final FitScores NONE = new FitScores(NaN, NaN, NaN, NaN, NaN, NaN, NaN);

    /**
     * For normal errors.
     *
     * @param centred whether the model is measured against the mean, rather than against zero
     */
    static FitScores normal(TrainingRows sample, boolean centred, double residualSquares, double edf, double gcv) {
        int rows = sample.rows();
        double degreesOfFreedom = rows - edf;
        // With as many coefficients as rows, all that is left is rounding.
        double left = degreesOfFreedom > 0 ? residualSquares : 0;
        double unexplained = left / sample.squaresAbout(centred ? sample.mean() : 0);
        return new FitScores(
                1 - unexplained,
                1 - unexplained * (centred ? rows - 1 : rows) / degreesOfFreedom,
                Math.sqrt(left / degreesOfFreedom),
                edf,
                gcv,
                left,
                rows * (Math.log(2 * Math.PI * left / rows) + 1) + 2 * (edf + 1));
    }
}
