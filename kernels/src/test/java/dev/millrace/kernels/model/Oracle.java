package dev.millrace.kernels.model;

import static org.ejml.dense.row.CommonOps_DDRM.add;
import static org.ejml.dense.row.CommonOps_DDRM.invert;
import static org.ejml.dense.row.CommonOps_DDRM.mult;
import static org.ejml.dense.row.CommonOps_DDRM.multTransA;
import static org.ejml.dense.row.CommonOps_DDRM.subtract;
import static org.ejml.dense.row.CommonOps_DDRM.trace;
import static org.ejml.dense.row.CommonOps_DDRM.transpose;

import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;

/** Least squares as the textbook writes it: the whole matrix, the normal equations and an explicit inverse. */
record Oracle(DMatrixRMaj solution, DMatrixRMaj inverse, double residualSquares, double edf) {
    double[] coefficients() {
        return solution.data;
    }

    /** @param columns of the model matrix */
    static Oracle solve(double[][] columns, double[] response, DMatrixRMaj penalty) {
        DMatrixRMaj x = transpose(new DMatrixRMaj(columns), null);
        DMatrixRMaj y = new DMatrixRMaj(response);
        DMatrixRMaj gram = multTransA(x, x, null);
        DMatrixRMaj inverse = add(gram, penalty, null);
        invert(inverse);
        DMatrixRMaj coefficients = mult(inverse, multTransA(x, y, null), null);
        DMatrixRMaj residuals = subtract(y, mult(x, coefficients, null), null);
        return new Oracle(
                coefficients, inverse, CommonOps_DDRM.dot(residuals, residuals), trace(mult(inverse, gram, null)));
    }

    static Oracle solve(double[][] columns, double[] response) {
        return solve(columns, response, new DMatrixRMaj(columns.length, columns.length));
    }

    /** A column of ones, then columns of standard normal values. */
    static double[][] randomColumns(Random random, int count, int rows) {
        return IntStream.range(0, count)
                .mapToObj(column -> IntStream.range(0, rows)
                        .mapToDouble(row -> column == 0 ? 1 : random.nextGaussian())
                        .toArray())
                .toArray(double[][]::new);
    }

    /** An intercept, then each variable after the first. */
    static DesignMatrix linear(int count) {
        return new DesignMatrix(
                IntStream.range(0, count)
                        .mapToObj(i -> new InteractionTerm(
                                i == 0
                                        ? List.of()
                                        : List.of(new InteractionTerm.Multiplier(i, InteractionTerm.Multiplier.VALUE))))
                        .toList(),
                List.of(),
                List.of());
    }

    static SmoothTerm smooth(Spline.Kind kind, int variable, double[] values, int k) {
        return new SmoothTerm(variable, Spline.over(kind, values, k, true, new ThinPlateCache()), InteractionTerm.ONE);
    }

    static DMatrixRMaj penalty(DesignMatrix design, double[] logWeights) {
        DMatrixRMaj penalty = new DMatrixRMaj(design.width(), design.width());
        for (int i = 0, at = design.products().size(); i < logWeights.length; i++) {
            DMatrixRMaj root = design.smooths().get(i).basis().penaltyRoot();
            CommonOps_DDRM.insert(multTransA(Math.exp(logWeights[i]), root, root, null), penalty, at, at);
            at += root.numCols;
        }
        return penalty;
    }

    static double[] moved(double[] point, int axis, double by) {
        double[] moved = point.clone();
        moved[axis] += by;
        return moved;
    }
}
