package dev.millrace.kernels.model;

/**
 * The rows to fit: at least one, with finite values only. A factor's values are the numbers of its levels.
 *
 * <p>Rounding depends on the order of rows, and a search can magnify it. So they are put in the order of their hashes,
 * and the same rows give the same model to the last bit, however they arrive.
 */
public final class TrainingRows {
    private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

    final double[] response;
    final double[][] variables;

    /** It takes over the arrays, which are all of one length. */
    public TrainingRows(double[] response, double[][] variables) {
        this.response = response;
        this.variables = variables;
        long[] hashes = new long[response.length];
        mix(response, hashes);
        for (double[] values : variables) {
            mix(values, hashes);
        }
        int[] order = RadixSort.orderOf(hashes);
        RadixSort.arrange(response, order);
        for (double[] values : variables) {
            RadixSort.arrange(values, order);
        }
    }

    private static void mix(double[] values, long[] hashes) {
        for (int row = 0; row < values.length; row++) {
            long hash = hashes[row] + Double.doubleToRawLongBits(values[row]);
            hash = (hash ^ (hash >>> 32)) * GOLDEN_RATIO;
            hashes[row] = (hash ^ (hash >>> 29)) * GOLDEN_RATIO;
        }
    }

    int rows() {
        return response.length;
    }

    double mean() {
        // Measured from one of the values, so that a constant is exactly its own mean.
        double sum = 0;
        for (double value : response) {
            sum += value - response[0];
        }
        return response[0] + sum / rows();
    }

    double squaresAbout(double centre) {
        double sum = 0;
        for (double value : response) {
            sum += (value - centre) * (value - centre);
        }
        return sum;
    }
}
