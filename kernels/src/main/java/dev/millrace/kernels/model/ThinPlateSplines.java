package dev.millrace.kernels.model;

import static org.ejml.dense.row.CommonOps_DDRM.insert;

import dev.millrace.kernels.collect.Gather;
import java.util.Arrays;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;
import org.ejml.dense.row.decomposition.chol.CholeskyDecompositionInner_DDRM;

/**
 * Thin plate regression splines of one variable. See Wood, "Thin plate regression splines", JRSS B, 2003.
 *
 * <p>Each is a sum of δᵢ|x − xᵢ|³ over the knots, where δ is orthogonal to straight lines, and lies in the span of the
 * leading eigenvectors of the matrix |xᵢ − xⱼ|³. Such a sum is a natural cubic spline. The matrix is never formed, as
 * two sweeps over the sorted knots multiply by it.
 */
final class ThinPlateSplines {
    /** With more distinct values, the knots are the sample of this size that mgcv takes. */
    private static final int MAX_KNOTS = 2000;

    /** An eigenvalue that is a smaller share of the largest has few digits left. */
    private static final double MIN_EIGENVALUE = 1e-13;

    private ThinPlateSplines() {}

    static double[] knots(double[] distinct) {
        return distinct.length <= MAX_KNOTS
                ? distinct
                : Gather.doubles(
                        distinct,
                        Arrays.stream(RSampler.draw(distinct.length, MAX_KNOTS))
                                .sorted()
                                .toArray());
    }

    /** A copy of what {@link #basis} gave, with its line through zero at {@code centre}. */
    static CubicSplineBasis centredAt(CubicSplineBasis basis, double centre) {
        CubicSplineBasis copy = basis.combined(Vectors::copy);
        double[] padded = basis.knots().values;
        copy.values()[copy.width() - 1] = measured(padded, centre, padded[padded.length - 2] - padded[1]);
        return copy;
    }

    /** The k − 2 curved functions, then a constant and a line. */
    static CubicSplineBasis basis(double[] knots, int k) {
        int count = knots.length;
        double span = knots[count - 1] - knots[0];
        // A further knot at each end gives the straight parts their slope, however close the outermost two are.
        double[] padded = pad(knots, knots[0] - span, knots[count - 1] + span);
        double[] positions = measured(padded, knots[0], span);
        double[] inner = Arrays.copyOfRange(positions, 1, count + 1);
        double[] unused = new double[count];
        SymmetricEigen eigen = Lanczos.largest(vector -> sum(inner, vector, unused), count, k);
        for (double[] vector : eigen.vectors()) {
            fixSign(vector);
        }
        double[][] free = orthogonalToLines(eigen.vectors(), inner);

        double[][] values = new double[k][];
        double[][] curvatures = new double[k][padded.length];
        for (int column = 0; column < k - 2; column++) {
            double[] weights = Vectors.combine(free[column], eigen.vectors(), count);
            values[column] = sum(positions, pad(weights, 0, 0), curvatures[column]);
            Vectors.scale(2, curvatures[column]);
            // From the outermost knots on, only rounding keeps the sums from being straight.
            Arrays.fill(curvatures[column], 0, 2, 0);
            Arrays.fill(curvatures[column], count, count + 2, 0);
        }
        values[k - 2] = Vectors.ones(padded.length);
        values[k - 1] = positions;
        return new CubicSplineBasis(new Knots(padded), false, 1 / span, values, curvatures, roughness(eigen, free));
    }

    private static double[] measured(double[] values, double origin, double unit) {
        double[] measured = new double[values.length];
        for (int i = 0; i < values.length; i++) {
            measured[i] = (values[i] - origin) / unit;
        }
        return measured;
    }

    private static double[] pad(double[] values, double first, double last) {
        double[] padded = new double[values.length + 2];
        System.arraycopy(values, 0, padded, 1, values.length);
        padded[0] = first;
        padded[values.length + 1] = last;
        return padded;
    }

    /** At each position, the weighted sum of the cubed distances to all of them. It adds three times that of the distances to an array. */
    private static double[] sum(double[] positions, double[] weights, double[] distances) {
        double[] cubes = new double[positions.length];
        sweep(positions, weights, 0, 1, cubes, distances);
        sweep(positions, weights, positions.length - 1, -1, cubes, distances);
        return cubes;
    }

    /**
     * Adds those sums over the positions behind each, from one end in one direction. The weighted sums of the powers of the
     * distance change by the binomial theorem, and the first and second are held times 3.
     */
    private static void sweep(
            double[] positions, double[] weights, int from, int direction, double[] cubes, double[] distances) {
        double total = 0;
        double first = 0;
        double second = 0;
        double third = 0;
        double before = positions[from];
        for (int i = 0, at = from; i < positions.length; i++, at += direction) {
            double step = Math.abs(positions[at] - before);
            double moved = step * total;
            double next = first + 3 * moved;
            third += step * (second + step * (first + moved));
            second += step * (first + next);
            first = next;
            cubes[at] += third;
            distances[at] += first;
            total += weights[at];
            before = positions[at];
        }
    }

    /** Stored coefficients rely on each vector's sign: its first entry of over half the greatest size is positive. */
    private static void fixSign(double[] vector) {
        double greatest = Vectors.greatestSize(vector);
        int first = 0;
        while (Math.abs(vector[first]) <= greatest / 2) {
            first++;
        }
        Vectors.scale(Math.signum(vector[first]), vector);
    }

    /** As columns, the combinations of some vectors that are orthogonal to a constant and to the positions. */
    private static double[][] orthogonalToLines(double[][] vectors, double[] positions) {
        int k = vectors.length;
        double[] sums = new double[k];
        double[] moments = new double[k];
        Vectors.dots(Vectors.ones(positions.length), positions.length, vectors, 0, k, sums);
        Vectors.dots(positions, positions.length, vectors, 0, k, moments);
        double[][] level = timesOrthogonalTo(Vectors.rows(CommonOps_DDRM.identity(k)), sums);
        double[] slopes = new double[k - 1];
        Vectors.dots(moments, k, level, 0, k - 1, slopes);
        return timesOrthogonalTo(level, slopes);
    }

    /** With symmetric knots the last entry can be zero, and rounding must not choose the reflection by its sign. */
    private static double[][] timesOrthogonalTo(double[][] matrix, double[] vector) {
        int last = vector.length - 1;
        if (Math.abs(vector[last]) < 1e-12 * Math.sqrt(Vectors.dot(vector, vector))) {
            vector[last] = 0;
        }
        return Vectors.timesOrthogonalTo(matrix, vector, last);
    }

    /** The integral of the squared second derivative is 12 δ'Eδ, for the matrix E of cubed distances. */
    private static double[][] roughness(SymmetricEigen eigen, double[][] free) {
        int k = eigen.values().length;
        double[][] products = new double[k - 2][k - 2];
        for (int row = 0; row < k - 2; row++) {
            Vectors.dots(Vectors.times(eigen.values(), free[row]), k, free, 0, k - 2, products[row]);
            Vectors.scale(12, products[row]);
        }
        DMatrixRMaj root = new DMatrixRMaj(products);
        if (Arrays.stream(eigen.values()).anyMatch(value -> Math.abs(value) < MIN_EIGENVALUE * eigen.norm())
                || !new CholeskyDecompositionInner_DDRM(false).decompose(root)) {
            throw new UnfittableException("its values are spread too unevenly for a thin plate spline."
                    + " Lower k, take their logarithm with 'mutate', or use bs = \"cr\"");
        }
        DMatrixRMaj roughness = new DMatrixRMaj(k - 2, k);
        insert(root, roughness, 0, 0);
        return Vectors.columns(roughness);
    }
}
