package dev.millrace.kernels.model;

import java.util.List;

/**
 * A model, and how well it fits.
 *
 * @param smoothing the weight of each smooth's penalty
 */
public record FitResult(CoefficientEstimates estimates, FitScores scores, List<Double> smoothing) {}
