package dev.millrace.kernels.model;

import org.ejml.data.DMatrixRMaj;

/** A penalised fit with normal errors, and its score. Its cost does not depend on the number of rows. */
record GcvFit(PenalisedFit fit, int rows, double residualSquares) {
    static GcvFit of(IncrementalQr data, SmoothingPenalties penalties, int rows, double[] logWeights) {
        PenalisedFit fit = PenalisedFit.of(data, penalties, logWeights);
        return new GcvFit(fit, rows, data.residualSquares(fit.coefficients()));
    }

    double[] logWeights() {
        return fit.logWeights();
    }

    double score() {
        return Criterion.GCV.score(rows, residualSquares, fit.edf());
    }

    Derivatives derivatives() {
        DMatrixRMaj w = fit.w();
        return Criterion.GCV.derivatives(
                rows, residualSquares, fit.edf(), fit.derivativesOfResidualSquares(w), fit.derivativesOfEdf(w));
    }
}
