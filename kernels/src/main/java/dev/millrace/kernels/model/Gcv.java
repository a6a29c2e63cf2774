package dev.millrace.kernels.model;

import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;

/**
 * The penalised fit at some weights, and its score by generalised cross-validation: n × RSS / (n − edf)². Its cost does
 * not depend on the number of rows.
 *
 * <p>With E the weighted penalty rows, all derivatives follow from e = Eβ and W = E (X'X + E'E)⁻¹ E'. If D picks one
 * smooth's rows, then with respect to that smooth's log weight e changes by De/2 − WDe, and W by (DW + WD)/2 − WDW.
 */
final class Gcv {
    private final Penalties penalties;
    private final int rows;
    private final double[] logWeights;
    private final DMatrixRMaj penaltyRows;
    private final Triangle penalised;
    private final double[] coefficients;
    private final double residualSquares;

    /** W is this times its transpose. */
    private final DMatrixRMaj rootOfW;

    private final double edf;

    /** The first and second derivatives of something with respect to the log weights. */
    record Slopes(DMatrixRMaj gradient, DMatrixRMaj hessian) {
        Slopes(int count) {
            this(new DMatrixRMaj(count, 1), new DMatrixRMaj(count, count));
        }
    }

    Gcv(Triangle data, Penalties penalties, int rows, double[] logWeights) {
        this.penalties = penalties;
        this.rows = rows;
        this.logWeights = logWeights;
        penaltyRows = penalties.rows(logWeights);
        penalised = Penalties.below(data, penaltyRows);
        coefficients = penalised.solve();
        residualSquares = data.residualSquares(coefficients);
        rootOfW = CommonOps_DDRM.multTransB(penaltyRows, penalised.inverseRoot(), null);
        double taken = 0;
        for (double cell : rootOfW.data) {
            taken += cell * cell;
        }
        edf = data.width() - taken;
    }

    double[] logWeights() {
        return logWeights;
    }

    Triangle penalised() {
        return penalised;
    }

    double residualSquares() {
        return residualSquares;
    }

    double edf() {
        return edf;
    }

    double score() {
        return rows * residualSquares / ((rows - edf) * (rows - edf));
    }

    Slopes slopes() {
        DMatrixRMaj w = CommonOps_DDRM.multTransB(rootOfW, rootOfW, null);
        Slopes ofSquares = slopesOfResidualSquares(w);
        Slopes ofEdf = slopesOfEdf(w);
        double freedom = rows - edf;
        double bySquares = rows / (freedom * freedom);
        double byEdf = 2 * score() / freedom;
        Slopes slopes = new Slopes(penalties.count());
        for (int i = 0; i < penalties.count(); i++) {
            double squaresI = ofSquares.gradient().get(i);
            double edfI = ofEdf.gradient().get(i);
            slopes.gradient().set(i, bySquares * squaresI + byEdf * edfI);
            for (int j = 0; j < penalties.count(); j++) {
                double squaresJ = ofSquares.gradient().get(j);
                double edfJ = ofEdf.gradient().get(j);
                double direct = bySquares * ofSquares.hessian().get(i, j)
                        + byEdf * ofEdf.hessian().get(i, j);
                double crossed = 2 * bySquares * (squaresI * edfJ + squaresJ * edfI) + 3 * byEdf * edfI * edfJ;
                slopes.hessian().set(i, j, direct + crossed / freedom);
            }
        }
        return slopes;
    }

    /** The edf is the number of columns less the trace of W. */
    private Slopes slopesOfEdf(DMatrixRMaj w) {
        DMatrixRMaj squared = CommonOps_DDRM.multTransB(w, w, null);
        Slopes slopes = new Slopes(penalties.count());
        for (int a = 0; a < w.numRows; a++) {
            int i = penalties.smoothOf(a);
            double first = squared.get(a, a) - w.get(a, a);
            slopes.gradient().add(i, 0, first);
            slopes.hessian().add(i, i, first);
            for (int b = 0; b < w.numRows; b++) {
                slopes.hessian().add(i, penalties.smoothOf(b), 2 * w.get(a, b) * (w.get(a, b) - squared.get(a, b)));
            }
        }
        return slopes;
    }

    /** The first derivative is 2 e'WDe. */
    private Slopes slopesOfResidualSquares(DMatrixRMaj w) {
        int count = penalties.count();
        double[] e = CommonOps_DDRM.mult(penaltyRows, new DMatrixRMaj(coefficients), null).data;
        double[] we = new double[e.length];
        double[][] wde = new double[count][e.length];
        for (int a = 0; a < e.length; a++) {
            for (int b = 0; b < e.length; b++) {
                we[a] += w.get(a, b) * e[b];
                wde[penalties.smoothOf(b)][a] += w.get(a, b) * e[b];
            }
        }
        Slopes slopes = new Slopes(count);
        for (int a = 0; a < e.length; a++) {
            int own = penalties.smoothOf(a);
            slopes.gradient().add(own, 0, 2 * we[a] * e[a]);
            slopes.hessian().add(own, own, 2 * we[a] * e[a]);
            for (int i = 0; i < count; i++) {
                slopes.hessian().add(i, own, 2 * (e[a] - we[a]) * wde[i][a]);
                slopes.hessian().add(own, i, -2 * we[a] * wde[i][a]);
                for (int j = 0; j < count; j++) {
                    slopes.hessian().add(i, j, -2 * wde[i][a] * wde[j][a]);
                }
            }
        }
        return slopes;
    }
}
