package dev.millrace.internal.step.features;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Set;

/** The rules for features, stated as plainly as possible: every question looks at every event. */
final class Oracle {
    /** Times are in seconds. Any field but the time may be null. */
    record Event(
            String key, long time, Long rank, Double real, Long whole, BigDecimal money, String word, boolean flag) {}

    record Ask(int id, String key, Long time) {}

    /**
     * @param function an aggregate, or the empty string for the latest value
     * @param window in seconds; 0 for all history
     */
    record Question(
            String function, String column, long window, boolean inclusive, boolean onlyFlagged, boolean keyed) {
        String yaml() {
            return "{from: events, value: '"
                    + value().replace("'", "''")
                    + "'"
                    + (window == 0 ? "" : ", window: " + window + "s")
                    + (inclusive ? ", inclusive: true" : "")
                    + (onlyFlagged ? ", where: flag" : "")
                    + (keyed ? "" : ", by: []")
                    + "}";
        }

        /** The second of a pair is {@code rank}, which often ties. */
        private String value() {
            String more = StatisticsOracle.OF_PAIRS.contains(function)
                    ? ", rank"
                    : StatisticsOracle.OF_CONDITIONS.contains(function) ? " > 0.123" : "";
            return switch (function) {
                case "" -> column;
                case "distinct" -> "count(distinct " + column + ")";
                case "top_k", "last_k" -> function + "(" + column + ", 3)";
                case "approx_quantile" -> "approx_quantile(" + column + ", 0.5)";
                case "decayed_sum" -> "decayed_sum(" + column + ", '" + HALF_LIFE + "s')";
                case "since_last" -> "since_last()";
                default -> function + "(" + column + more + ")";
            };
        }
    }

    private static final int HALF_LIFE = 20;

    private final List<Event> events;

    /** @param ranked whether {@code rank} orders events of equal time, before their source order does */
    Oracle(List<Event> inSourceOrder, boolean ranked) {
        this.events = inSourceOrder.stream()
                .sorted(Comparator.comparingLong(Event::time)
                        .thenComparing(
                                event -> ranked ? event.rank() : null, Comparator.nullsLast(Comparator.naturalOrder())))
                .toList();
    }

    Object answer(Question question, Ask ask, long lookahead) {
        if (ask.time() == null || (question.keyed() && ask.key() == null)) {
            return null;
        }
        long time = ask.time() + lookahead;
        long start = question.window() == 0 ? Long.MIN_VALUE : time - question.window();
        List<Event> seen = new ArrayList<>();
        for (Event event : events) {
            boolean inWindow = question.inclusive()
                    ? start < event.time() && event.time() <= time
                    : start <= event.time() && event.time() < time;
            if (inWindow
                    && (!question.keyed() || ask.key().equals(event.key()))
                    && (!question.onlyFlagged() || event.flag())) {
                seen.add(event);
            }
        }
        return over(seen, question.function(), question.column(), time);
    }

    private static Object over(List<Event> seen, String function, String column, long time) {
        Event latest = seen.isEmpty() ? null : seen.get(seen.size() - 1);
        boolean ofPairs = StatisticsOracle.OF_PAIRS.contains(function);
        List<Event> valued = seen.stream()
                .filter(event -> value(event, column) != null && (!ofPairs || event.rank() != null))
                .toList();
        List<Object> values = valued.stream().map(event -> value(event, column)).toList();
        if (ofPairs
                || StatisticsOracle.OF_CONDITIONS.contains(function)
                || StatisticsOracle.MOMENTS.contains(function)) {
            return StatisticsOracle.of(
                    function,
                    values.stream().map(BigDecimal.class::cast).toList(),
                    ofPairs
                            ? valued.stream()
                                    .map(event -> new BigDecimal(event.rank()))
                                    .toList()
                            : List.of());
        }
        return switch (function) {
            case "" -> latest == null ? null : value(latest, column);
            case "since_last" -> latest == null ? null : (Object) (double) (time - latest.time());
            case "decayed_sum" ->
                valued.stream()
                        .mapToDouble(event -> ((Number) value(event, column)).doubleValue()
                                * Math.pow(2, (double) (event.time() - time) / HALF_LIFE))
                        .sum();
            default -> aggregate(function, values);
        };
    }

    private static Object value(Event event, String column) {
        return switch (column) {
            case "real" -> event.real();
            case "whole" -> event.whole() == null ? null : BigDecimal.valueOf(event.whole());
            case "money" -> event.money();
            case "word" -> event.word();
            default -> true;
        };
    }

    @SuppressWarnings("unchecked")
    static Object aggregate(String function, List<Object> values) {
        if (function.equals("last_k")) {
            List<Object> newestFirst = new ArrayList<>(values);
            Collections.reverse(newestFirst);
            return newestFirst.stream().limit(3).toList();
        }
        if (function.equals("top_k") || function.equals("mode")) {
            List<Object> commonest = values.stream()
                    .distinct()
                    .sorted()
                    .sorted(Comparator.comparingInt(value -> -Collections.frequency(values, value)))
                    .limit(3)
                    .toList();
            return function.equals("top_k")
                    ? commonest
                    : commonest.stream().findFirst().orElse(null);
        }
        if (function.endsWith("distinct")) {
            return BigDecimal.valueOf(Set.copyOf(values).size());
        }
        if (function.equals("count") || (function.equals("sum") && values.isEmpty())) {
            return BigDecimal.valueOf(values.size());
        }
        if (values.size() <= (function.equals("stddev") || function.equals("variance") ? 1 : 0)) {
            return null;
        }
        Comparator<Object> natural = (one, other) -> ((Comparable<Object>) one).compareTo(other);
        return switch (function) {
            case "first" -> values.get(0);
            case "last" -> values.get(values.size() - 1);
            case "min" -> Collections.min(values, natural);
            case "max" -> Collections.max(values, natural);
            case "approx_quantile" -> roundedMedian(values);
            default -> arithmetic(function, values);
        };
    }

    /** The median once each value is rounded to 9 significant bits, with halves away from zero. */
    private static double roundedMedian(List<Object> values) {
        double[] sorted = values.stream()
                .mapToDouble(value -> ((Number) value).doubleValue())
                .map(value -> {
                    double step = Math.scalb(1.0, Math.getExponent(value) - 8);
                    return Math.signum(value) * Math.floor(Math.abs(value) / step + 0.5) * step;
                })
                .sorted()
                .toArray();
        return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
    }

    private static Object arithmetic(String function, List<Object> values) {
        if (values.stream().anyMatch(value -> value instanceof Double real && real.isNaN())) {
            return Double.NaN;
        }
        List<BigDecimal> terms = values.stream()
                .map(value -> value instanceof Double real ? new BigDecimal(real) : (BigDecimal) value)
                .toList();
        BigDecimal sum = terms.stream().reduce(BigDecimal.ZERO, BigDecimal::add);
        BigDecimal mean = sum.divide(BigDecimal.valueOf(terms.size()), new MathContext(100));
        double squares = terms.stream()
                .map(term -> term.subtract(mean).pow(2))
                .reduce(BigDecimal.ZERO, BigDecimal::add)
                .doubleValue();
        return switch (function) {
            case "sum" -> values.get(0) instanceof Double ? (Object) sum.doubleValue() : sum;
            case "avg" -> mean.doubleValue();
            case "variance" -> squares / (terms.size() - 1);
            case "var_pop" -> squares / terms.size();
            case "stddev" -> Math.sqrt(squares / (terms.size() - 1));
            case "stddev_pop" -> Math.sqrt(squares / terms.size());
            default -> throw new IllegalArgumentException(function);
        };
    }
}
