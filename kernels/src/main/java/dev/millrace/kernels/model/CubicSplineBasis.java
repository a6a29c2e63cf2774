package dev.millrace.kernels.model;

import dev.millrace.kernels.collect.Gather;
import java.util.function.UnaryOperator;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;
import org.ejml.dense.row.decomposition.TriangularSolver_DDRM;
import org.ejml.dense.row.decomposition.chol.CholeskyDecompositionInner_DDRM;

/**
 * Some cubic splines with the same knots, beyond which they are straight or repeat. Each is a column of these matrices, which are arrays of columns.
 * Derivatives take the span of the knots as their unit of length, so that no scale of the variable overflows them.
 * See Wood, Generalized Additive Models, second edition, sections 5.3.1 and 5.3.2.
 *
 * @param perSpan the reciprocal of that span
 * @param values a row for each knot
 * @param curvatures the second derivatives, with a row for each knot
 * @param roughness the matrix E for which |Ec|² is the integral of the squared second derivative of the combination c
 */
@SuppressWarnings("ArrayRecordComponent") // never compared
record CubicSplineBasis(
        Knots knots, boolean isCyclic, double perSpan, double[][] values, double[][] curvatures, double[][] roughness) {
    /**
     * For each of three or more rising knots, the spline that is 1 there and 0 at the others. In a cycle, the last knot is
     * the first again.
     */
    static CubicSplineBasis cardinal(double[] knots, boolean isCyclic) {
        int pieces = knots.length - 1;
        int width = isCyclic ? pieces : knots.length;
        // A natural spline has no curvature at its ends.
        int firstCurved = isCyclic ? 0 : 1;
        int curved = pieces - firstCurved;
        double span = knots[pieces] - knots[0];
        // The slope is continuous at the curved knots if B times the curvatures is D times the values.
        DMatrixRMaj b = new DMatrixRMaj(curved, curved);
        DMatrixRMaj d = new DMatrixRMaj(curved, width);
        for (int i = 0; i < curved; i++) {
            int knot = i + firstCurved;
            int before = (knot + pieces - 1) % pieces;
            double left = (knots[before + 1] - knots[before]) / span;
            double right = (knots[knot + 1] - knots[knot]) / span;
            d.set(i, before, 1 / left);
            d.set(i, knot, -1 / left - 1 / right);
            d.set(i, (knot + 1) % width, 1 / right);
            b.set(i, i, (left + right) / 3);
            if (before >= firstCurved) {
                b.set(i, before - firstCurved, left / 6);
                b.set(before - firstCurved, i, left / 6);
            }
        }
        if (!new CholeskyDecompositionInner_DDRM(true).decompose(b)) {
            throw new UnfittableException("its values are too close together to place knots between them");
        }
        TriangularSolver_DDRM.invertLower(b.data, curved);
        DMatrixRMaj roughness = CommonOps_DDRM.mult(b, d, null);
        DMatrixRMaj values = CommonOps_DDRM.identity(knots.length, width);
        DMatrixRMaj curvatures = new DMatrixRMaj(knots.length, width);
        CommonOps_DDRM.insert(CommonOps_DDRM.multTransA(b, roughness, null), curvatures, firstCurved, 0);
        if (isCyclic) {
            values.set(pieces, 0, 1);
            System.arraycopy(curvatures.data, 0, curvatures.data, pieces * width, width);
        }
        return new CubicSplineBasis(
                new Knots(knots),
                isCyclic,
                1 / span,
                Vectors.columns(values),
                Vectors.columns(curvatures),
                Vectors.columns(roughness));
    }

    /** Other splines, made by doing the same to the columns of each matrix, which that may take over. */
    CubicSplineBasis combined(UnaryOperator<double[][]> combine) {
        return new CubicSplineBasis(
                knots, isCyclic, perSpan, combine.apply(values), combine.apply(curvatures), combine.apply(roughness));
    }

    /** Divides each of the first splines by its scale, in place, as there may be thousands of knots. */
    void divideBy(double[] scales) {
        for (int column = 0; column < scales.length; column++) {
            Vectors.scale(1 / scales[column], values[column]);
            Vectors.scale(1 / scales[column], curvatures[column]);
            Vectors.scale(1 / scales[column], roughness[column]);
        }
    }

    int width() {
        return values.length;
    }

    DMatrixRMaj roughnessMatrix() {
        return CommonOps_DDRM.transpose(new DMatrixRMaj(roughness), null);
    }

    /** Puts the value of each spline at the points [first, first + rows) at the start of a tile's columns, from {@code column}. */
    void fill(double[] points, int first, int rows, double[][] tile, int column) {
        int[] pieces = new int[rows];
        // Usually every value that a thin plate spline is fitted to is a knot.
        if (!isCyclic && knots.findAll(points, first, pieces)) {
            for (int spline = 0; spline < width(); spline++) {
                Gather.doubles(values[spline], pieces, tile[column + spline]);
            }
            return;
        }
        double[][] weights = new double[4][rows];
        weigh(points, first, pieces, weights);
        for (int spline = 0; spline < width(); spline++) {
            interpolate(values[spline], curvatures[spline], pieces, weights, tile[column + spline]);
        }
    }

    /** Finds each point's piece, and the weights of the value at its left and right ends, and then of the curvatures there. */
    private void weigh(double[] points, int first, int[] pieces, double[][] weights) {
        for (int row = 0; row < pieces.length; row++) {
            double x = isCyclic ? knots.wrapped(points[first + row]) : points[first + row];
            int piece = knots.piece(x);
            double length = knots.values[piece + 1] - knots.values[piece];
            double right = (x - knots.values[piece]) / length;
            double left = 1 - right;
            double share = length * perSpan;
            double bend = share * share * (1.0 / 6);
            pieces[row] = piece;
            weights[0][row] = left;
            weights[1][row] = right;
            // Beyond an end, the cube of the weight that has turned negative is dropped. The end itself has no
            // curvature.
            weights[2][row] = ((left < 0 ? 0 : left * left) - 1) * left * bend;
            weights[3][row] = ((right < 0 ? 0 : right * right) - 1) * right * bend;
        }
    }

    private static void interpolate(
            double[] value, double[] curvature, int[] pieces, double[][] weights, double[] into) {
        double[] left = weights[0];
        double[] right = weights[1];
        double[] bendLeft = weights[2];
        double[] bendRight = weights[3];
        for (int row = 0; row < pieces.length; row++) {
            int piece = pieces[row];
            into[row] = left[row] * value[piece]
                    + right[row] * value[piece + 1]
                    + bendLeft[row] * curvature[piece]
                    + bendRight[row] * curvature[piece + 1];
        }
    }
}
