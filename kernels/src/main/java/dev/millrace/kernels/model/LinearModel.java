package dev.millrace.kernels.model;

import java.util.List;

/** Ordinary least squares. */
public final class LinearModel {
    /** A column is collinear if the earlier ones leave less than this share of its length. The value is R's. */
    static final double COLLINEAR = 1e-7;

    private LinearModel() {}

    public static Fitted fit(Design design, Sample sample) {
        Triangle all = design.reduce(sample);
        int[] kept = all.independentColumns(COLLINEAR);
        Triangle triangle = all.select(kept);
        Scores scores = Scores.normal(
                sample, design.hasIntercept(), triangle.residualSquares(triangle.solve()), kept.length, Double.NaN);
        double variance = scores.sigma() * scores.sigma();
        return new Fitted(
                Estimates.of(triangle, kept, all.width(), variance, sample.rows() - kept.length), scores, List.of());
    }
}
