package dev.millrace.internal.step.features;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/** Statistics by their textbook definitions, with exact deviations. A condition is {@code y > 0.123}. */
final class StatisticsOracle {
    static final List<String> OF_CONDITIONS = List.of("count_if", "bool_and", "bool_or");
    static final List<String> MOMENTS = List.of("skewness", "kurtosis");
    static final List<String> OF_PAIRS =
            List.of("corr", "covar_samp", "covar_pop", "regr_slope", "regr_intercept", "arg_max", "arg_min");

    private static final MathContext DIGITS = new MathContext(100);

    private StatisticsOracle() {}

    /**
     * Gives a boolean, a number or null.
     *
     * @param ys in time order
     * @param xs the second of each pair, for a function that takes two values
     */
    static Object of(String function, List<BigDecimal> ys, List<BigDecimal> xs) {
        long passing = ys.stream().filter(y -> y.doubleValue() > 0.123).count();
        if (function.equals("count_if")) {
            return BigDecimal.valueOf(passing);
        }
        if (!isDefined(function, ys, xs)) {
            return null;
        }
        double n = ys.size();
        double variance = powers(ys, 2) / (n - 1);
        return switch (function) {
            case "bool_and" -> passing == ys.size();
            case "bool_or" -> passing > 0;
            case "arg_max" -> ys.get(xs.indexOf(Collections.max(xs)));
            case "arg_min" -> ys.get(xs.indexOf(Collections.min(xs)));
            case "skewness" -> n / ((n - 1) * (n - 2)) * powers(ys, 3) / Math.pow(variance, 1.5);
            case "kurtosis" ->
                (n * (n + 1) / (n - 1) * powers(ys, 4) / (variance * variance) - 3 * (n - 1) * (n - 1))
                        / ((n - 2) * (n - 3));
            case "covar_samp" -> products(xs, ys) / (n - 1);
            case "covar_pop" -> products(xs, ys) / n;
            case "corr" -> products(xs, ys) / Math.sqrt(powers(xs, 2) * powers(ys, 2));
            case "regr_slope" -> products(xs, ys) / powers(xs, 2);
            case "regr_intercept" -> mean(ys).doubleValue() - products(xs, ys) / powers(xs, 2) * mean(xs).doubleValue();
            default -> throw new IllegalArgumentException(function);
        };
    }

    private static boolean isDefined(String function, List<BigDecimal> ys, List<BigDecimal> xs) {
        return switch (function) {
            case "skewness" -> ys.size() > 2 && varies(ys);
            case "kurtosis" -> ys.size() > 3 && varies(ys);
            case "covar_samp" -> ys.size() > 1;
            case "corr" -> varies(xs) && varies(ys);
            case "regr_slope", "regr_intercept" -> varies(xs);
            default -> !ys.isEmpty();
        };
    }

    private static boolean varies(List<BigDecimal> values) {
        return values.stream().anyMatch(value -> value.compareTo(values.get(0)) != 0);
    }

    private static BigDecimal mean(List<BigDecimal> values) {
        return values.stream().reduce(BigDecimal.ZERO, BigDecimal::add).divide(new BigDecimal(values.size()), DIGITS);
    }

    private static List<BigDecimal> deviations(List<BigDecimal> values) {
        BigDecimal mean = mean(values);
        return values.stream().map(value -> value.subtract(mean)).toList();
    }

    private static double powers(List<BigDecimal> values, int power) {
        return deviations(values).stream()
                .map(deviation -> deviation.pow(power, DIGITS))
                .reduce(BigDecimal.ZERO, BigDecimal::add)
                .doubleValue();
    }

    private static double products(List<BigDecimal> xs, List<BigDecimal> ys) {
        List<BigDecimal> ofX = deviations(xs);
        List<BigDecimal> ofY = deviations(ys);
        return IntStream.range(0, xs.size())
                .mapToObj(i -> ofX.get(i).multiply(ofY.get(i)))
                .reduce(BigDecimal.ZERO, BigDecimal::add)
                .doubleValue();
    }
}
