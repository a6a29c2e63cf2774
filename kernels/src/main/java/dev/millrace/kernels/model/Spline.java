package dev.millrace.kernels.model;

import java.util.Arrays;
import java.util.function.BiConsumer;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;
import org.ejml.dense.row.NormOps_DDRM;

/** A penalised regression spline of one variable, in one of mgcv's bases. */
public final class Spline implements SmoothBasis {
    public enum Kind {
        CUBIC,
        CYCLIC,
        THIN_PLATE;

        /** The number of functions in a basis of dimension k, before it is centred. */
        public int functions(int k) {
            return this == CYCLIC ? k - 1 : k;
        }
    }

    /**
     * All that the rows decided, from which the functions can be made again.
     *
     * @param centre where the straight line of a thin plate spline is zero
     * @param scales what each function of a thin plate spline is divided by; empty for the other kinds
     * @param means the mean of each function over the rows; empty if the spline need not sum to zero
     */
    @SuppressWarnings("ArrayRecordComponent") // never compared
    public record Shape(Kind kind, double[] knots, double centre, double[] scales, double[] means) {}

    /** Figures of some functions over the rows. */
    @SuppressWarnings("ArrayRecordComponent") // never compared
    private record Sizes(double[] means, double largestRow) {}

    private final Shape shape;
    private final CubicSplineBasis functions;
    private final double penaltyScale;
    private final int distinctValues;

    private Spline(Shape shape, CubicSplineBasis uncentred, double penaltyScale, int distinctValues) {
        this.shape = shape;
        this.functions = shape.means().length == 0
                ? uncentred
                : uncentred.combined(matrix -> Vectors.timesOrthogonalTo(matrix, shape.means(), 0));
        this.penaltyScale = penaltyScale;
        this.distinctValues = distinctValues;
    }

    /** A spline that was fitted before. */
    public static Spline of(Shape shape) {
        CubicSplineBasis functions =
                functions(shape.kind(), shape.knots(), shape.scales().length, shape.centre(), new ThinPlateCache());
        functions.divideBy(shape.scales());
        return new Spline(shape, functions, 1, Integer.MAX_VALUE);
    }

    /**
     * A spline of dimension {@code k} for these values.
     *
     * @param centred whether it must sum to zero over them, which takes one function away
     */
    public static Spline over(Kind kind, double[] values, int k, boolean centred, ThinPlateCache cache) {
        ValueCounts counts = ValueCounts.of(values);
        double[] distinct = counts.distinct();
        if (distinct.length < k) {
            throw new UnfittableException("it has " + k + " knots, but only " + distinct.length + " distinct "
                    + (distinct.length == 1 ? "value" : "values") + ". Lower k, or drop the s()");
        }
        double[] shares = counts.counts();
        Vectors.scale(1.0 / values.length, shares);
        boolean isThinPlate = kind == Kind.THIN_PLATE;
        double[] knots = isThinPlate ? ThinPlateSplines.knots(distinct) : quantiles(distinct, k);
        double centre = isThinPlate ? Vectors.dot(shares, distinct) : 0;
        CubicSplineBasis functions = functions(kind, knots, k, centre, cache);
        double[] scales = isThinPlate ? rootMeanSquares(functions, distinct, shares) : new double[0];
        functions.divideBy(scales);
        Sizes sizes = sizes(functions, distinct, shares);
        // The penalty is scaled to the size of the columns, as mgcv's is, so that their weights can be compared.
        DMatrixRMaj penalty = CommonOps_DDRM.multInner(functions.roughnessMatrix(), null);
        return new Spline(
                new Shape(kind, knots, centre, scales, centred ? sizes.means() : new double[0]),
                functions,
                sizes.largestRow() / Math.sqrt(NormOps_DDRM.inducedP1(penalty)),
                distinct.length);
    }

    private static CubicSplineBasis functions(Kind kind, double[] knots, int k, double centre, ThinPlateCache cache) {
        return kind == Kind.THIN_PLATE
                ? ThinPlateSplines.centredAt(cache.basis(knots, k), centre)
                : CubicSplineBasis.cardinal(knots, kind == Kind.CYCLIC);
    }

    private static double[] rootMeanSquares(CubicSplineBasis functions, double[] distinct, double[] shares) {
        double[] sums = new double[functions.width()];
        forEachTile(functions, distinct, shares, (tile, weights) -> {
            for (int column = 0; column < sums.length; column++) {
                sums[column] += Vectors.dot(Vectors.times(weights, tile[column]), tile[column]);
            }
        });
        Arrays.setAll(sums, column -> Math.sqrt(sums[column]));
        return sums;
    }

    private static Sizes sizes(CubicSplineBasis functions, double[] distinct, double[] shares) {
        double[] means = new double[functions.width()];
        double[] largestRow = new double[1];
        forEachTile(functions, distinct, shares, (tile, weights) -> {
            double[] sums = new double[means.length];
            Vectors.dots(weights, weights.length, tile, 0, means.length, sums);
            Vectors.addMultiple(1, sums, means, means.length);
            double[] sizes = new double[weights.length];
            for (double[] column : tile) {
                Vectors.addSizes(column, sizes);
            }
            largestRow[0] = Math.max(largestRow[0], Vectors.greatestSize(sizes));
        });
        return new Sizes(means, largestRow[0]);
    }

    /** Gives an action the functions at some of the distinct values at a time, and the shares of those values. */
    private static void forEachTile(
            CubicSplineBasis functions, double[] distinct, double[] shares, BiConsumer<double[][], double[]> action) {
        double[][] tile = new double[functions.width()][Math.min(DesignMatrix.TILE_ROWS, distinct.length)];
        for (int first = 0; first < distinct.length; first += DesignMatrix.TILE_ROWS) {
            int rows = Math.min(DesignMatrix.TILE_ROWS, distinct.length - first);
            functions.fill(distinct, first, rows, tile, 0);
            action.accept(tile, Arrays.copyOfRange(shares, first, first + rows));
        }
    }

    /** Evenly spaced, from the least value to the greatest. */
    private static double[] quantiles(double[] sorted, int count) {
        double[] quantiles = new double[count];
        for (int i = 0; i < count; i++) {
            double position = (double) i * (sorted.length - 1) / (count - 1);
            int below = (int) position;
            quantiles[i] = below == position
                    ? sorted[below]
                    : sorted[below] + (position - below) * (sorted[below + 1] - sorted[below]);
        }
        return quantiles;
    }

    public Shape shape() {
        return shape;
    }

    @Override
    public int distinctValues() {
        return distinctValues;
    }

    @Override
    public int width() {
        return functions.width();
    }

    @Override
    public DMatrixRMaj penaltyRoot() {
        DMatrixRMaj root = functions.roughnessMatrix();
        CommonOps_DDRM.scale(penaltyScale, root);
        return root;
    }

    /** Only constants are both straight and cyclic, and centring takes them away. */
    @Override
    public boolean shrinksToZero() {
        return shape.kind() == Kind.CYCLIC && shape.means().length > 0;
    }

    @Override
    public void fill(double[] values, int first, int rows, double[][] tile, int column) {
        functions.fill(values, first, rows, tile, column);
    }
}
