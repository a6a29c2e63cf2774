package dev.millrace.kernels.model;

import static org.ejml.dense.row.CommonOps_DDRM.diag;
import static org.ejml.dense.row.CommonOps_DDRM.elementMult;
import static org.ejml.dense.row.CommonOps_DDRM.extractDiag;
import static org.ejml.dense.row.CommonOps_DDRM.mult;
import static org.ejml.dense.row.CommonOps_DDRM.multAddTransA;
import static org.ejml.dense.row.CommonOps_DDRM.multRows;
import static org.ejml.dense.row.CommonOps_DDRM.multTransA;
import static org.ejml.dense.row.CommonOps_DDRM.subtract;

import org.ejml.data.DMatrixRMaj;

/**
 * Penalised least squares at some weights of the penalties.
 *
 * <p>With E the weighted penalty rows, all derivatives follow from e = Eβ and W = E (X'X + E'E)⁻¹ E'. If D picks one
 * smooth's rows, then with respect to that smooth's log weight e changes by De/2 − WDe, and W by (DW + WD)/2 − WDW.
 *
 * @param rootOfW W is this times its transpose
 */
@SuppressWarnings("ArrayRecordComponent") // never compared
record PenalisedFit(
        IncrementalQr data,
        SmoothingPenalties penalties,
        double[] logWeights,
        DMatrixRMaj penaltyRows,
        IncrementalQr penalised,
        double[] coefficients,
        DMatrixRMaj rootOfW,
        double edf) {
    static PenalisedFit of(IncrementalQr data, SmoothingPenalties penalties, double[] logWeights) {
        DMatrixRMaj rows = penalties.rows(logWeights);
        IncrementalQr penalised = data.above(rows);
        DMatrixRMaj rootOfW = penalised.divide(rows);
        double edf = data.width() - Vectors.dot(rootOfW.data, rootOfW.data);
        return new PenalisedFit(data, penalties, logWeights, rows, penalised, penalised.solve(), rootOfW, edf);
    }

    /** The L for which L'L is the inverse of X'X + E'E. */
    DMatrixRMaj inverseRoot() {
        return penalised.inverseRoot();
    }

    DMatrixRMaj w() {
        return Vectors.productsOfRows(rootOfW);
    }

    /** The edf is the number of columns less the trace of W. With U = W − W², a first derivative is −trace(DU). */
    Derivatives derivativesOfEdf(DMatrixRMaj w) {
        DMatrixRMaj indicators = penalties.indicators();
        DMatrixRMaj u = subtract(w, Vectors.productsOfRows(w), null);
        DMatrixRMaj diagonal = new DMatrixRMaj(w.numRows, 1);
        extractDiag(u, diagonal);
        DMatrixRMaj gradient = multTransA(-1, indicators, diagonal, null);
        DMatrixRMaj hessian = diag(gradient.data);
        multAddTransA(2, indicators, mult(elementMult(w, u, null), indicators, null), hessian);
        return new Derivatives(gradient, hessian);
    }

    /** A first derivative is 2 e'WDe. The matrices here have a column for each smooth's D. */
    Derivatives derivativesOfResidualSquares(DMatrixRMaj w) {
        DMatrixRMaj e = mult(penaltyRows, new DMatrixRMaj(coefficients), null);
        DMatrixRMaj de = penalties.indicators();
        multRows(e.data, de);
        DMatrixRMaj dwe = penalties.indicators();
        multRows(mult(w, e, null).data, dwe);
        DMatrixRMaj wde = mult(w, de, null);
        DMatrixRMaj gradient = multTransA(2, dwe, e, null);
        DMatrixRMaj hessian = diag(gradient.data);
        multAddTransA(2, de, wde, hessian);
        multAddTransA(-2, wde, wde, hessian);
        multAddTransA(-2, dwe, wde, hessian);
        multAddTransA(-2, wde, dwe, hessian);
        return new Derivatives(gradient, hessian);
    }
}
