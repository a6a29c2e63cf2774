package dev.millrace.kernels.model;

import static org.ejml.dense.row.CommonOps_DDRM.extract;
import static org.ejml.dense.row.CommonOps_DDRM.mult;
import static org.ejml.dense.row.CommonOps_DDRM.multRows;
import static org.ejml.dense.row.CommonOps_DDRM.multTransA;
import static org.ejml.dense.row.CommonOps_DDRM.multTransB;

import dev.millrace.kernels.collect.Gather;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.ejml.data.DMatrixRMaj;

/**
 * The degrees of freedom of each smooth of a fit, and the test of whether it is zero.
 *
 * @param degreesOfFreedom those of the dispersion, which are infinite if it is known
 */
record SmoothTests(List<SmoothTerm> smooths, PenalisedFit fit, double dispersion, double degreesOfFreedom) {
    /** An eigenvalue that is a smaller share of the largest is only rounding error. */
    private static final double NEGLIGIBLE = 1e-14;

    double edf(int smooth) {
        return Math.max(
                fit.penalties().columnsOf(smooth).length
                        - squares(fit.penalties().rowsOf(smooth, fit.rootOfW())),
                0);
    }

    double pValue(int smooth) {
        int[] own = fit.penalties().columnsOf(smooth);
        if (Arrays.stream(own).allMatch(column -> fit.data().squares(column) == 0)) {
            return Double.NaN;
        }
        return smooths.get(smooth).basis().shrinksToZero() ? ofVariance(smooth, own) : ofFunction(smooth, own);
    }

    /**
     * A Wald test of the smooth's values at the rows, whose rank need not be whole. See Wood, "On p-values for smooth
     * components of an extended generalized additive model", Biometrika, 2013.
     */
    private double ofFunction(int smooth, int[] own) {
        DMatrixRMaj factor = fit.data().select(own).square();
        DMatrixRMaj spread = multTransB(Vectors.columns(fit.inverseRoot(), own), factor, null);
        SymmetricEigen covariance = SymmetricEigen.of(multTransA(spread, spread, null));
        double[] values = mult(factor, new DMatrixRMaj(Gather.doubles(fit.coefficients(), own)), null).data;
        double[] scores = IntStream.range(0, own.length)
                .filter(i -> covariance.values()[i] > NEGLIGIBLE * covariance.norm())
                .mapToDouble(i -> Vectors.dot(covariance.vectors()[i], values)
                        / Math.sqrt(dispersion * covariance.values()[i]))
                .toArray();
        // This is the smooth's share of the trace of 2F − F², where that of F is the edf.
        double rank = Math.min(own.length - squares(fit.penalties().rowsOf(smooth, fit.w())), scores.length);
        int whole = Math.max((int) rank, 1);
        double part = rank - whole;
        double statistic =
                Arrays.stream(scores).limit(whole).map(score -> score * score).sum();
        double[] weights = new double[part > 0 ? whole + 1 : whole];
        Arrays.fill(weights, 1);
        if (part <= 0) {
            return ChiSquareSum.tail(weights, statistic, part == 0 ? degreesOfFreedom : wholeDegreesOfFreedom());
        }
        weights[whole - 1] = (1 + part + Math.sqrt(1 - part * part)) / 2;
        weights[whole] = 1 + part - weights[whole - 1];
        statistic += part * scores[whole] * scores[whole];
        // The sign of this term is that of an eigenvector, which is arbitrary, so both count.
        double cross = Math.sqrt(2 * part * (1 - part)) * scores[whole - 1] * scores[whole];
        return (ChiSquareSum.tail(weights, statistic + cross, wholeDegreesOfFreedom())
                        + ChiSquareSum.tail(weights, statistic - cross, wholeDegreesOfFreedom()))
                / 2;
    }

    /**
     * A test that the variance of the smooth's coefficients is zero, in which other random effects vary as they were
     * estimated to. See Wood, "A simple test for random effects in regression models", Biometrika, 2013.
     */
    private double ofVariance(int smooth, int[] own) {
        int[] random = IntStream.range(0, smooths.size())
                .filter(other -> other != smooth && smooths.get(other).basis() instanceof RandomEffect)
                .flatMap(other -> Arrays.stream(fit.penalties().columnsOf(other)))
                .toArray();
        IncrementalQr data = random.length == 0 ? fit.data() : fit.data().above(variationOf(random));
        int[] ownLast = IntStream.concat(
                        IntStream.range(0, data.width())
                                .filter(i -> Arrays.binarySearch(random, i) < 0 && Arrays.binarySearch(own, i) < 0),
                        Arrays.stream(own))
                .toArray();
        int end = ownLast.length;
        DMatrixRMaj factor = extract(
                data.above(fit.penaltyRows()).select(ownLast).square(), end - own.length, end, end - own.length, end);
        double statistic = squares(mult(factor, new DMatrixRMaj(Gather.doubles(fit.coefficients(), own)), null));
        DMatrixRMaj root = fit.inverseRoot();
        DMatrixRMaj inverse = multTransA(root, Vectors.columns(root, own), null);
        DMatrixRMaj spread = multTransB(mult(data.square(), inverse, null), factor, null);
        double[] weights = Arrays.stream(
                        SymmetricEigen.of(multTransA(spread, spread, null)).values())
                .filter(value -> value > 0)
                .toArray();
        return ChiSquareSum.tail(weights, statistic / dispersion, wholeDegreesOfFreedom());
    }

    /** Rows whose cross products are what some random coefficients add to the variance of X'y. */
    private DMatrixRMaj variationOf(int[] random) {
        DMatrixRMaj factor = fit.data().square();
        DMatrixRMaj rows = multTransA(Vectors.columns(factor, random), factor, null);
        multRows(
                Arrays.stream(random)
                        .mapToDouble(column ->
                                1 / Math.sqrt(squares(Vectors.columns(fit.penaltyRows(), new int[] {column}))))
                        .toArray(),
                rows);
        return rows;
    }

    /** As mgcv has them, unless the test is a plain F test. */
    private double wholeDegreesOfFreedom() {
        return Math.max(Math.rint(degreesOfFreedom), 1);
    }

    private static double squares(DMatrixRMaj matrix) {
        return Vectors.dot(matrix.data, matrix.data);
    }
}
