package dev.millrace.features;

import static java.util.stream.Collectors.joining;

import dev.millrace.expr.Typed;
import dev.millrace.features.window.Input;
import dev.millrace.features.window.Measure;
import dev.millrace.sql.Column;
import dev.millrace.sql.SqlType;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * One aggregate in a feature's value, as the measures that the kernels compute and the SQL that finishes them.
 *
 * @param finish takes the SQL of each measure's result, in order
 */
record Statistic(List<Measure> measures, SqlType type, Function<List<String>, String> finish, List<Typed> expressions) {
    static final List<String> NAMES = List.of(
            "count", "sum", "avg", "min", "max", "stddev", "stddev_pop", "variance", "var_pop", "first", "last");

    /** The value for the latest event, even if that is null. */
    static Statistic latest(Typed value, List<Typed> conditions) {
        Input isPresent = new Input(when(conditions, "(" + value.sql() + ") IS NOT NULL"), SqlType.BOOLEAN);
        Input input = input(value, conditions);
        return new Statistic(
                List.of(new Measure(isPresent, Measure.Kind.LAST), new Measure(input, Measure.Kind.LAST)),
                input.type(),
                results -> "CASE WHEN " + results.get(0) + " THEN " + results.get(1) + " END",
                with(conditions, value));
    }

    static Statistic countAll(List<Typed> conditions) {
        Measure count = new Measure(new Input(when(conditions, "true"), SqlType.BOOLEAN), Measure.Kind.COUNT);
        return new Statistic(List.of(count), SqlType.BIGINT, results -> results.get(0), conditions);
    }

    /** The aggregate of that name over one argument, if there is one. */
    static Optional<Statistic> of(String function, Typed argument, List<Typed> conditions) {
        Builder builder = new Builder(function, argument, conditions);
        return Optional.ofNullable(
                switch (function) {
                    case "count" -> builder.count();
                    case "sum" -> builder.sum();
                    case "avg", "mean" -> builder.average();
                    case "min" -> builder.pick(Measure.Kind.MIN);
                    case "max" -> builder.pick(Measure.Kind.MAX);
                    case "first" -> builder.pick(Measure.Kind.FIRST);
                    case "last" -> builder.pick(Measure.Kind.LAST);
                    case "variance", "var_samp" -> builder.spread(1, false);
                    case "var_pop" -> builder.spread(0, false);
                    case "stddev", "stddev_samp" -> builder.spread(1, true);
                    case "stddev_pop" -> builder.spread(0, true);
                    default -> null;
                });
    }

    private record Builder(String function, Typed argument, List<Typed> conditions) {
        Statistic count() {
            return make(
                    SqlType.BIGINT,
                    results -> results.get(0),
                    new Measure(input(argument, conditions), Measure.Kind.COUNT));
        }

        Statistic sum() {
            Measure sum = total();
            SqlType type = argument.type().isReal() || argument.type().isDecimal()
                    ? sum.input().type()
                    : SqlType.HUGEINT;
            return make(type, results -> type.cast(results.get(0)), sum);
        }

        Statistic average() {
            Measure sum = total();
            return make(
                    SqlType.DOUBLE,
                    results -> results.get(0) + "::DOUBLE / nullif(" + results.get(1) + ", 0)",
                    sum,
                    sum.count());
        }

        Statistic pick(Measure.Kind kind) {
            Measure pick = new Measure(input(argument, conditions), kind);
            return make(
                    pick.input().type(),
                    results -> "CASE WHEN " + results.get(1) + " > 0 THEN " + results.get(0) + " END",
                    pick,
                    pick.count());
        }

        Statistic spread(int lostDegrees, boolean root) {
            Measure squares = new Measure(number(SqlType.DOUBLE), Measure.Kind.SPREAD);
            return make(
                    SqlType.DOUBLE,
                    results -> {
                        String variance = results.get(0) + " / (" + results.get(1) + " - " + lostDegrees + ")";
                        return "CASE WHEN " + results.get(1) + " > " + lostDegrees + " THEN "
                                + (root ? "sqrt(" + variance + ")" : variance) + " END";
                    },
                    squares,
                    squares.count());
        }

        private Measure total() {
            return argument.type().isReal()
                    ? new Measure(number(SqlType.DOUBLE), Measure.Kind.REAL_SUM)
                    : new Measure(number(SqlType.decimal(38, argument.type().scale())), Measure.Kind.EXACT_SUM);
        }

        private Input number(SqlType type) {
            SqlType given = argument.type();
            if (!given.isNumber() && !given.equals(SqlType.BOOLEAN) && !given.equals(SqlType.NULL)) {
                String columns =
                        argument.reads().stream().map(Column::described).collect(joining(", "));
                throw argument.source()
                        .mistake(function + "() needs numbers, but "
                                + (columns.isEmpty() ? "it is given " + given : columns)
                                + ". Declare its type under 'types', or cast it.");
            }
            return new Input(when(conditions, argument.sql()), type, type.isDecimal());
        }

        private Statistic make(SqlType type, Function<List<String>, String> finish, Measure... measures) {
            return new Statistic(List.of(measures), type, finish, with(conditions, argument));
        }
    }

    private static Input input(Typed value, List<Typed> conditions) {
        return new Input(
                when(conditions, value.sql()), value.type().equals(SqlType.NULL) ? SqlType.INTEGER : value.type());
    }

    /** The value is computed only for the events that pass, so a condition can guard a cast. */
    private static String when(List<Typed> conditions, String value) {
        String guarded = value;
        for (int i = conditions.size() - 1; i >= 0; i--) {
            guarded = "CASE WHEN " + conditions.get(i).sql() + " THEN " + guarded + " END";
        }
        return guarded;
    }

    private static List<Typed> with(List<Typed> conditions, Typed value) {
        List<String> guarded = List.of(when(conditions, value.sql()));
        List<Column> reads = Stream.concat(
                        value.reads().stream(), conditions.stream().flatMap(condition -> condition.reads().stream()))
                .toList();
        return Stream.concat(
                        conditions.stream(),
                        Stream.of(new Typed(value.source(), value.sql(), value.type(), reads, guarded)))
                .toList();
    }
}
