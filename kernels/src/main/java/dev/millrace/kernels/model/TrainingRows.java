package dev.millrace.kernels.model;

import dev.millrace.kernels.collect.Gather;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The rows to fit: at least one, with finite values only. A factor's values are the numbers of its levels.
 *
 * <p>Rounding depends on the order of rows, and a search can magnify it. So they are put in the order of their hashes,
 * and the same rows give the same model to the last bit, however they arrive.
 */
public final class TrainingRows {
    private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

    final double[] response;
    final double[] weights;
    final double[][] variables;
    private final boolean isWeighted;

    private TrainingRows(double[] response, double[] weights, double[][] variables, boolean isWeighted) {
        this.response = response;
        this.weights = weights;
        this.variables = variables;
        this.isWeighted = isWeighted;
    }

    /** Rows that all have the weight 1. It takes over the arrays, which are all of one length. */
    public static TrainingRows of(double[] response, double[][] variables) {
        sort(variables, response);
        return new TrainingRows(response, Vectors.ones(response.length), variables, false);
    }

    /** The rows whose weight is above zero, of which there must be one. */
    public static TrainingRows weighted(double[] response, double[] weights, double[][] variables) {
        sort(variables, response, weights);
        int[] used = IntStream.range(0, weights.length)
                .filter(row -> weights[row] > 0)
                .toArray();
        return new TrainingRows(
                Gather.doubles(response, used),
                Gather.doubles(weights, used),
                Arrays.stream(variables)
                        .map(values -> Gather.doubles(values, used))
                        .toArray(double[][]::new),
                true);
    }

    private static void sort(double[][] variables, double[]... others) {
        List<double[]> columns =
                Stream.concat(Arrays.stream(others), Arrays.stream(variables)).toList();
        long[] hashes = new long[others[0].length];
        columns.forEach(values -> mix(values, hashes));
        int[] order = RadixSort.orderOfHashes(hashes);
        columns.forEach(values -> RadixSort.arrange(values, order));
    }

    private static void mix(double[] values, long[] hashes) {
        for (int row = 0; row < values.length; row++) {
            long hash = hashes[row] + Double.doubleToRawLongBits(values[row]);
            hash = (hash ^ (hash >>> 32)) * GOLDEN_RATIO;
            hashes[row] = (hash ^ (hash >>> 29)) * GOLDEN_RATIO;
        }
    }

    /** The same variables, with another response and other weights. */
    TrainingRows with(double[] otherResponse, double[] otherWeights) {
        return new TrainingRows(otherResponse, otherWeights, variables, isWeighted || otherWeights != weights);
    }

    /** A row for each set of rows with the same variables, with their total weight and their mean response. */
    TrainingRows merge(EqualRows sets) {
        double[] totals = sets.sum(weights);
        double[] means = sets.sum(Vectors.times(weights, response));
        for (int set = 0; set < means.length; set++) {
            means[set] /= totals[set];
        }
        return new TrainingRows(means, totals, sets.firstOf(variables), true);
    }

    int rows() {
        return response.length;
    }

    boolean isWeighted() {
        return isWeighted;
    }

    double sumOfLogWeights() {
        return isWeighted ? Arrays.stream(weights).map(Math::log).sum() : 0;
    }

    double mean() {
        // Measured from one of the values, so that a constant is exactly its own mean.
        double sum = 0;
        double total = 0;
        for (int row = 0; row < response.length; row++) {
            sum += weights[row] * (response[row] - response[0]);
            total += weights[row];
        }
        return response[0] + sum / total;
    }

    double squaresAbout(double centre) {
        double sum = 0;
        for (int row = 0; row < response.length; row++) {
            sum += weights[row] * (response[row] - centre) * (response[row] - centre);
        }
        return sum;
    }
}
