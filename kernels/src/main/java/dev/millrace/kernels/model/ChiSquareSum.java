package dev.millrace.kernels.model;

import java.util.Arrays;

/**
 * The upper tail of a weighted sum of independent chi-squared variables, with six digits or more however small it is.
 *
 * <p>With M the moment generating function, the tail above q is the integral of M(s) exp(−qs) / (2πis) up a line in the
 * complex plane. The path here crosses the real axis at the integrand's saddle point, so that nothing cancels, and bends
 * to the right as a hyperbola, along which the trapezoid rule converges geometrically.
 *
 * @param weights the greatest is 1
 * @param degrees those of freedom of each variable
 */
@SuppressWarnings("ArrayRecordComponent") // never compared
record ChiSquareSum(double[] weights, double[] degrees, double threshold) {
    private static final double STEP = 0.08;
    private static final int MAX_STEPS = 1200;
    private static final double NEGLIGIBLE = 1e-10;
    private static final int BISECTIONS = 50;

    /**
     * The chance that a sum of squares of standard normal variables, with some weights, exceeds a statistic.
     *
     * @param weights none negative
     * @param degreesOfFreedom those of an estimated variance that divides the sum; infinite if it is known
     */
    static double tail(double[] weights, double statistic, double degreesOfFreedom) {
        double greatest = Arrays.stream(weights).max().orElse(0);
        double threshold = statistic / greatest;
        if (greatest == 0 || Double.isNaN(threshold)) {
            return Double.NaN;
        }
        if (threshold < 1e-100 || Double.isInfinite(threshold)) {
            return threshold < 1 ? 1 : 0;
        }
        int count = weights.length;
        boolean isKnown = Double.isInfinite(degreesOfFreedom);
        // Most weights are often equal, and then their variables count as one with more degrees of freedom.
        ValueCounts equal = ValueCounts.of(weights);
        double[] distinct = equal.distinct();
        double[] scaled = new double[distinct.length + (isKnown ? 0 : 1)];
        double[] degrees = new double[scaled.length];
        Arrays.setAll(scaled, i -> i < distinct.length ? distinct[i] / greatest : -threshold / degreesOfFreedom);
        Arrays.setAll(degrees, i -> i < distinct.length ? equal.counts()[i] : degreesOfFreedom);
        // With many weights and few degrees of freedom the path bends less, as the integrand grows near the poles.
        double bend = Math.min(1, degreesOfFreedom / count) / Math.sqrt(3);
        ChiSquareSum sum = new ChiSquareSum(scaled, degrees, isKnown ? threshold : 0);
        // To the left of the pole at 0, the integral is the tail less 1. Each side suits the tail that is the smaller.
        double tail = statistic >= Arrays.stream(weights).sum()
                ? sum.integral(sum.saddlePoint(0, 0.5), bend)
                : 1 + sum.integral(sum.saddlePoint(-Math.min(count + 2, degreesOfFreedom) / 2 / threshold, 0), bend);
        return Math.min(Math.max(tail, 0), 1);
    }

    /** Where the integrand is nearest to zero on a stretch of the real axis that has no singularity inside. */
    private double saddlePoint(double from, double to) {
        double low = from;
        double high = to;
        for (int i = 0; i < BISECTIONS; i++) {
            double middle = (low + high) / 2;
            double slope = -threshold - 1 / middle;
            for (int j = 0; j < weights.length; j++) {
                slope += degrees[j] * weights[j] / (1 - 2 * weights[j] * middle);
            }
            if (slope < 0) {
                low = middle;
            } else {
                high = middle;
            }
        }
        return (low + high) / 2;
    }

    private double integral(double saddle, double bend) {
        double curvature = 1 / (saddle * saddle);
        for (int j = 0; j < weights.length; j++) {
            curvature += 2 * degrees[j] * Math.pow(weights[j] / (1 - 2 * weights[j] * saddle), 2);
        }
        double width = 1 / Math.sqrt(curvature);
        double sum = 0;
        for (int step = 0; step < MAX_STEPS; step++) {
            double grown = Math.exp(step * STEP);
            double sinh = (grown - 1 / grown) / 2;
            double cosh = (grown + 1 / grown) / 2;
            double real = saddle + width * bend * (cosh - 1);
            double imaginary = width * sinh;
            // The logarithm of M(s) exp(−qs), in its real and imaginary parts.
            double logSize = -threshold * real;
            double angle = -threshold * imaginary;
            for (int j = 0; j < weights.length; j++) {
                double x = -2 * weights[j] * real;
                double y = -2 * weights[j] * imaginary;
                logSize -= degrees[j] / 2 * logOfSize(x, y);
                angle -= degrees[j] / 2 * Math.atan2(y, 1 + x);
            }
            // The two parts of ds / (is).
            double scale = width / (real * real + imaginary * imaginary);
            double along = scale * (cosh * real - bend * sinh * imaginary);
            double across = -scale * (cosh * imaginary + bend * sinh * real);
            double size = Math.exp(logSize);
            sum += (step == 0 ? 0.5 : 1) * size * (along * Math.cos(angle) - across * Math.sin(angle));
            if (size * (Math.abs(along) + Math.abs(across)) <= NEGLIGIBLE * Math.abs(sum)) {
                break;
            }
        }
        return sum * STEP / Math.PI;
    }

    /** The logarithm of |1 + x + iy|, which millions of degrees of freedom may multiply where it is tiny. */
    private static double logOfSize(double x, double y) {
        return Math.abs(x) + Math.abs(y) < 0.5 ? Math.log1p(x * (2 + x) + y * y) / 2 : Math.log(Math.hypot(1 + x, y));
    }
}
