package dev.millrace.kernels.model;

/** The rows to fit: at least one, with finite values only. A factor's values are the numbers of its levels. */
public final class Sample {
    final double[] response;
    final double[][] variables;

    /** @param variables each as long as the response */
    public Sample(double[] response, double[][] variables) {
        this.response = response;
        this.variables = variables;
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
