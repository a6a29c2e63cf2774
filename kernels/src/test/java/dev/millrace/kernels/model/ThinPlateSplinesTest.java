package dev.millrace.kernels.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.Random;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;
import org.ejml.dense.row.NormOps_DDRM;

class ThinPlateSplinesTest {
    private static DMatrixRMaj cubedDistances(double[] from, double[] to) {
        return new DMatrixRMaj(Arrays.stream(from)
                .mapToObj(x -> Arrays.stream(to)
                        .map(knot -> Math.pow(Math.abs(x - knot), 3))
                        .toArray())
                .toArray(double[][]::new));
    }

    /** The oracle decomposes the whole matrix. Two knots at one end differ only by rounding, and some points lie beyond. */
    @Property(seed = "1", tries = 40)
    void theSplinesAreThoseOfTheLeadingEigenvectorsAndAsRough(@ForAll long seed, @ForAll boolean isEven) {
        Random random = new Random(seed);
        int k = 3 + random.nextInt(10);
        int count = k + random.nextInt(60);
        double[] knots = isEven
                ? IntStream.range(0, count).mapToDouble(i -> i / (count - 1.0)).toArray()
                : DoubleStream.concat(DoubleStream.of(0, Math.nextDown(1.0), 1), random.doubles(count))
                        .sorted()
                        .toArray();
        SymmetricEigen eigen = SymmetricEigen.of(cubedDistances(knots, knots)).largest(k);
        DMatrixRMaj vectors = new DMatrixRMaj(eigen.vectors());
        double[] ones = Arrays.stream(knots).map(knot -> 1).toArray();
        double[][] lines = CommonOps_DDRM.multTransB(new DMatrixRMaj(new double[][] {ones, knots}), vectors, null)
                .get2DData();
        double[] mix = random.doubles(k).toArray();
        DMatrixRMaj free = new DMatrixRMaj(mix);
        CommonOps_DDRM.multAddTransA(
                -1, new DMatrixRMaj(lines), Oracle.solve(lines, mix).solution(), free);
        DMatrixRMaj weights = CommonOps_DDRM.multTransA(vectors, free, null);
        double[] points = DoubleStream.concat(Arrays.stream(knots), random.doubles(50, -2, 3))
                .toArray();
        DMatrixRMaj expected = CommonOps_DDRM.mult(cubedDistances(points, knots), weights, null);

        CubicSplineBasis basis = ThinPlateSplines.centredAt(ThinPlateSplines.basis(knots, k), 0.5);

        double[][] columns = new double[k][points.length];
        basis.fill(points, 0, points.length, columns, 0);
        Oracle found = Oracle.solve(columns, expected.data);
        assertThat(Math.sqrt(found.residualSquares())).isLessThan(1e-6 * NormOps_DDRM.normF(expected));
        double roughness = 12 * Vectors.dot(weights.data, expected.data);
        assertThat(Math.pow(NormOps_DDRM.normF(CommonOps_DDRM.mult(basis.roughnessMatrix(), found.solution(), null)), 2)
                        / roughness)
                .isCloseTo(1, within(1e-4));
    }

    @Example
    void aSplineIsTheSameWhateverWasMadeBeforeIt() {
        Random random = new Random(1);
        ThinPlateCache cache = new ThinPlateCache();
        for (int round = 0; round < 60; round++) {
            // Each has all the whole numbers below one of a few bounds, in its own proportions.
            int bound = 10 + random.nextInt(8);
            int k = 4 + random.nextInt(3);
            double[] values = IntStream.concat(IntStream.range(0, bound), random.ints(30, 0, bound))
                    .asDoubleStream()
                    .toArray();
            double[][] shared = new double[k - 1][values.length];
            double[][] alone = new double[k - 1][values.length];

            Spline.over(Spline.Kind.THIN_PLATE, values, k, true, cache).fill(values, 0, values.length, shared, 0);
            Spline.over(Spline.Kind.THIN_PLATE, values, k, true, new ThinPlateCache())
                    .fill(values, 0, values.length, alone, 0);

            assertThat(shared).isDeepEqualTo(alone);
        }
    }

    /** From R's {@code set.seed(1); s <- sample(n, 2000); c(s[1], s[2000], sum(s))}. */
    @Example
    void theSampleOfKnotsIsThatOfR() {
        assertSample(5000, 1017, 80, 4962346);
        assertSample(70_000, 24388, 52460, 70760437);
    }

    private static void assertSample(int bound, int first, int last, int sum) {
        int[] drawn = Arrays.stream(RSampler.draw(bound, 2000))
                .map(index -> index + 1)
                .toArray();
        assertThat(new int[] {drawn[0], drawn[1999], Arrays.stream(drawn).sum()})
                .containsExactly(first, last, sum);
    }

    @Example
    void aBasisThatWouldBeOnlyRoundingIsRefused() {
        double[] values =
                IntStream.range(0, 100).mapToDouble(i -> i == 0 ? 1e9 : i).toArray();
        assertThatThrownBy(() -> Spline.over(Spline.Kind.THIN_PLATE, values, 10, true, new ThinPlateCache()))
                .hasMessageContaining("spread too unevenly");
    }
}
