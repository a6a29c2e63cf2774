package dev.millrace.kernels.model;

/**
 * The weighted mean of some columns in each set of rows, over the rows so far.
 *
 * <p>A row of weight w and the mean of earlier rows of weight W have the same cross products as their joint mean, with the
 * weight W + w, and their difference, with the weight wW / (W + w). So one pass splits the rows into means and differences.
 */
final class RunningMeans {
    /** For each column, the mean of each set. */
    final double[][] means;

    /** The weight of each set. */
    final double[] totals;

    private final int[] sets;
    private final double[] weights;

    /** For each row of a tile, its share of its set's new mean, and the root of the weight of its difference. */
    private final double[] shares = new double[DesignMatrix.TILE_ROWS];

    private final double[] roots = new double[DesignMatrix.TILE_ROWS];

    RunningMeans(EqualRows sets, double[] weights, int columns) {
        this.means = new double[columns][sets.count()];
        this.totals = new double[sets.count()];
        this.sets = sets.numbers();
        this.weights = weights;
    }

    /** Adds the next rows, [first, first + rows), to the means, and leaves their weighted differences in the tile. */
    void takeOut(double[][] tile, int first, int rows) {
        addWeights(first, rows);
        for (int column = 0; column < tile.length; column++) {
            takeOut(tile[column], first, rows, means[column]);
        }
    }

    private void addWeights(int first, int rows) {
        for (int row = 0; row < rows; row++) {
            double before = totals[sets[first + row]];
            double total = before + weights[first + row];
            totals[sets[first + row]] = total;
            shares[row] = total > 0 ? weights[first + row] / total : 0;
            roots[row] = Math.sqrt(before * shares[row]);
        }
    }

    private void takeOut(double[] column, int first, int rows, double[] mean) {
        for (int row = 0; row < rows; row++) {
            int set = sets[first + row];
            double difference = column[row] - mean[set];
            mean[set] += shares[row] * difference;
            column[row] = roots[row] * difference;
        }
    }
}
