package dev.millrace.kernels.model;

import static org.ejml.dense.row.CommonOps_DDRM.add;
import static org.ejml.dense.row.CommonOps_DDRM.addEquals;
import static org.ejml.dense.row.CommonOps_DDRM.extractColumn;
import static org.ejml.dense.row.CommonOps_DDRM.mult;
import static org.ejml.dense.row.CommonOps_DDRM.multRows;
import static org.ejml.dense.row.CommonOps_DDRM.multTransA;
import static org.ejml.dense.row.CommonOps_DDRM.multTransB;
import static org.ejml.dense.row.CommonOps_DDRM.subtractEquals;
import static org.ejml.dense.row.CommonOps_DDRM.transpose;

import java.util.Arrays;
import org.ejml.data.DMatrixRMaj;

/**
 * The maximum of a penalised likelihood at some weights of the penalties, and its score.
 *
 * <p>The score's derivatives are those of its least squares fit, plus what comes of the change in the working weights w.
 * For that, let G = X'WX, let Sₖ be one weighted penalty and S their sum, and H = G + S. With respect to the log weight
 * k, the coefficients change by βₖ = −H⁻¹Sₖβ, the predictors by ηₖ = Xβₖ, and G by Gₖ = X' diag(w′ηₖ) X. The edf is the
 * number of columns less the trace of H⁻¹S. Matrices are compared in the coordinates in which H is the identity.
 */
record LikelihoodFit(
        PenalisedLikelihood likelihood, PenalisedLikelihood.Approximation around, PenalisedFit fit, double deviance) {
    private Criterion criterion() {
        return likelihood.family().hasDispersion() ? Criterion.GCV : Criterion.UBRE;
    }

    double score() {
        return criterion().score(likelihood.rows(), deviance, fit.edf());
    }

    /** What a change in the score is measured against, as UBRE itself can be zero. */
    double scale() {
        return deviance / (likelihood.rows() - fit.edf()) + Math.abs(score());
    }

    Derivatives derivatives() {
        Changes changes = new Changes();
        return criterion()
                .derivatives(
                        likelihood.rows(),
                        deviance,
                        fit.edf(),
                        Derivatives.sum(1, fit.derivativesOfResidualSquares(fit.w()), 1, changes.inDeviance()),
                        Derivatives.sum(1, fit.derivativesOfEdf(fit.w()), -1, changes.inTrace()));
    }

    /** The terms that a change in the working weights adds. */
    private final class Changes {
        private final int count = fit.penalties().count();
        private final DiscreteDesign columns = likelihood.columns();
        private final DMatrixRMaj root = fit.inverseRoot();
        private final double[] slopes = likelihood.family().weightSlopes(around.rows().weights, around.means());

        /** Eβ for the penalty rows E, with each smooth's rows in a column of their own. */
        private final DMatrixRMaj penalised =
                bySmooth(mult(fit.penaltyRows(), new DMatrixRMaj(fit.coefficients()), null));

        /** A column for each βₖ. */
        private final DMatrixRMaj ofCoefficients =
                multTransA(-1, root, multTransA(fit.rootOfW(), penalised, null), null);

        private final double[][] ofPredictors = new double[count][];

        Changes() {
            Arrays.setAll(ofPredictors, k -> columns.times(extractColumn(ofCoefficients, k, null).data));
        }

        private DMatrixRMaj bySmooth(DMatrixRMaj ofPenaltyRows) {
            DMatrixRMaj split = fit.penalties().indicators();
            multRows(ofPenaltyRows.data, split);
            return split;
        }

        /** The sums over the rows of some factors times ηₖηₗ. */
        private DMatrixRMaj products(double[] factors) {
            double[][] products = new double[count][count];
            for (int k = 0; k < count; k++) {
                Vectors.dots(
                        Vectors.times(factors, ofPredictors[k]), factors.length, ofPredictors, 0, count, products[k]);
            }
            return new DMatrixRMaj(products);
        }

        /** Only the second derivatives gain a term, which is −2 Σ w′ηₖηₗ times the sum of all ηⱼ. */
        Derivatives inDeviance() {
            double[] factors = new double[count];
            Arrays.fill(factors, -2);
            double[] total = Vectors.combine(factors, ofPredictors, slopes.length);
            return new Derivatives(new DMatrixRMaj(count, 1), products(Vectors.times(slopes, total)));
        }

        /**
         * A first derivative gains −tr(GₖS). A second gains Zₖₗ + Zₗₖ − tr(GₖₗS), where Zₖₗ = tr(Gₖ(GₗS + 2SₗS − Sₗ)).
         */
        Derivatives inTrace() {
            DMatrixRMaj whole = multTransA(fit.rootOfW(), fit.rootOfW(), null);
            DMatrixRMaj[] ofData = new DMatrixRMaj[count];
            DMatrixRMaj gradient = new DMatrixRMaj(count, 1);
            for (int k = 0; k < count; k++) {
                DMatrixRMaj change = columns.crossProducts(Vectors.times(slopes, ofPredictors[k]));
                ofData[k] = multTransB(mult(root, change, null), root, null);
                gradient.set(k, -trace(ofData[k], whole));
            }
            DMatrixRMaj half = new DMatrixRMaj(count, count);
            for (int l = 0; l < count; l++) {
                DMatrixRMaj rows = fit.penalties().rowsOf(l, fit.rootOfW());
                DMatrixRMaj own = multTransA(rows, rows, null);
                DMatrixRMaj factor = mult(add(ofData[l], 2, own, null), whole, null);
                subtractEquals(factor, own);
                for (int k = 0; k < count; k++) {
                    half.set(k, l, trace(ofData[k], factor));
                }
            }
            DMatrixRMaj hessian = add(half, transpose(half, null), null);
            subtractEquals(hessian, ofSecondChanges(multTransA(root, mult(whole, root, null), null)));
            return new Derivatives(gradient, hessian);
        }

        /**
         * The trace of GₖₗQ, where Gₖₗ = X' diag(w″ηₖηₗ + w′ηₖₗ) X. Since Hβₖₗ = −X'(w′ηₖηₗ) − Sₖβₗ − Sₗβₖ − δₖₗSₖβ, one
         * solution v of Hv = X'(w′ diag(XQX')) serves for all k and l.
         */
        private DMatrixRMaj ofSecondChanges(DMatrixRMaj q) {
            double[] forms = columns.quadraticForms(q);
            DMatrixRMaj pull = new DMatrixRMaj(columns.transposedTimes(Vectors.times(forms, slopes)));
            DMatrixRMaj v = multTransA(root, mult(root, pull, null), null);
            double[] factors =
                    Vectors.times(forms, likelihood.family().weightCurvatures(around.rows().weights, around.means()));
            Vectors.addMultiple(-1, Vectors.times(slopes, columns.times(v.data)), factors, factors.length);
            DMatrixRMaj traces = products(factors);
            DMatrixRMaj ev = bySmooth(mult(fit.penaltyRows(), v, null));
            DMatrixRMaj crossed = multTransA(-1, ev, mult(fit.penaltyRows(), ofCoefficients, null), null);
            addEquals(traces, crossed);
            addEquals(traces, transpose(crossed, null));
            // Different smooths have different rows, so this is diagonal.
            subtractEquals(traces, multTransA(ev, penalised, null));
            return traces;
        }
    }

    /** That of the product of a symmetric matrix and another. */
    private static double trace(DMatrixRMaj symmetric, DMatrixRMaj other) {
        return Vectors.dot(symmetric.data, other.data);
    }
}
