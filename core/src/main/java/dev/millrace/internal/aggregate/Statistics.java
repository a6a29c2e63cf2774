package dev.millrace.internal.aggregate;

import static java.util.stream.Collectors.joining;

import dev.millrace.internal.expr.TypedExpression;
import dev.millrace.internal.plan.DurationLiteral;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.SqlType;
import dev.millrace.internal.udf.code.UserAggregate;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Makes the statistics of one value of some events.
 *
 * @param function the name that the user called, for messages
 * @param conditions which events count
 * @param lastOfInstant see {@link Measure}
 */
record Statistics(String function, TypedExpression argument, List<TypedExpression> conditions, boolean lastOfInstant) {
    /** The aggregate of this name that takes nothing but the value, if there is one. */
    Optional<Statistic> named() {
        return Optional.ofNullable(
                switch (function) {
                    case "count" -> count(Operation.Kind.COUNT);
                    case "sum" -> sum();
                    case "avg", "mean" -> average();
                    case "min" -> ifAny(value(), new Operation(Operation.Kind.MIN));
                    case "max" -> ifAny(value(), new Operation(Operation.Kind.MAX));
                    case "first" -> ifAny(value(), new Operation(Operation.Kind.FIRST));
                    case "last" -> ifAny(value(), new Operation(Operation.Kind.LAST));
                    case "variance", "var_samp" -> spread(1, false);
                    case "var_pop" -> spread(0, false);
                    case "stddev", "stddev_samp" -> spread(1, true);
                    case "stddev_pop" -> spread(0, true);
                    case "median" -> quantile(0.5);
                    default -> null;
                });
    }

    /** The value for the latest event, even if that is null. */
    Statistic latest() {
        AggregateInput passes = new AggregateInput(guarded("true"), SqlType.BOOLEAN);
        // The last event of all is the last of its instant.
        Measure last = new Measure(passes, List.of(value()), false, new Operation(Operation.Kind.LAST));
        Measure hasValue = new Measure(passes, List.of(value()), false, new Operation(Operation.Kind.LAST_HAS_VALUE));
        return make(
                value().type(),
                results -> "CASE WHEN " + results.get(0) + " = 1 THEN " + results.get(1) + " END",
                hasValue,
                last);
    }

    Statistic count(Operation.Kind kind) {
        return make(SqlType.BIGINT, results -> results.get(0), measure(value(), new Operation(kind)));
    }

    Statistic quantile(double fraction) {
        return ifAny(number(SqlType.DOUBLE), new Operation(Operation.Kind.QUANTILE, fraction));
    }

    /** @param times the instants from which ages count, if not the events' own times */
    Statistic fadingMean(DurationLiteral halfLife, Optional<Column> times) {
        AggregateInput value = number(SqlType.DOUBLE);
        List<AggregateInput> inputs = Stream.concat(
                        Stream.of(value), times.stream().map(time -> new AggregateInput(time.sql(), time.type())))
                .toList();
        return ifAny(new Measure(
                value, inputs, lastOfInstant, new Operation(Operation.Kind.FADING_MEAN, (double) halfLife.nanos())));
    }

    /** One of the user's aggregates, of which this is the first argument. An event counts only if it has them all. */
    Statistic user(UserAggregate aggregate, List<Statistics> others) {
        List<Statistics> all = Stream.concat(Stream.of(this), others.stream()).toList();
        List<AggregateInput> inputs =
                all.stream().map(one -> one.number(SqlType.DOUBLE)).toList();
        String hasAll =
                inputs.stream().map(input -> input.sql() + " IS NOT NULL").collect(joining(" AND "));
        AggregateInput selector = others.isEmpty()
                ? inputs.get(0)
                : new AggregateInput("CASE WHEN " + hasAll + " THEN true END", SqlType.BOOLEAN);
        Statistic first = ifAny(new Measure(selector, inputs, lastOfInstant, new Operation(aggregate)));
        return new Statistic(
                first.measures(),
                first.type(),
                first.finish(),
                all.stream().flatMap(one -> one.expressions().stream()).toList());
    }

    private Statistic sum() {
        Measure sum = total();
        SqlType type = argument.type().isReal() || argument.type().isDecimal()
                ? sum.inputs().get(0).type()
                : SqlType.HUGEINT;
        return make(type, results -> type.cast(results.get(0)), sum);
    }

    private Statistic average() {
        Measure sum = total();
        return make(
                SqlType.DOUBLE,
                results -> results.get(0) + "::DOUBLE / nullif(" + results.get(1) + ", 0)",
                sum,
                sum.count());
    }

    /** A result of the input's own type, which is null if there are no values. */
    private Statistic ifAny(AggregateInput input, Operation operation) {
        return ifAny(measure(input, operation));
    }

    private Statistic ifAny(Measure measure) {
        return make(
                measure.inputs().get(0).type(),
                results -> "CASE WHEN " + results.get(1) + " > 0 THEN " + results.get(0) + " END",
                measure,
                measure.count());
    }

    private Statistic spread(int lostDegrees, boolean root) {
        Measure squares = measure(number(SqlType.DOUBLE), new Operation(Operation.Kind.SPREAD));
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
                ? measure(number(SqlType.DOUBLE), new Operation(Operation.Kind.REAL_SUM))
                : measure(
                        number(SqlType.decimal(38, argument.type().scale())), new Operation(Operation.Kind.EXACT_SUM));
    }

    private AggregateInput value() {
        return new AggregateInput(
                guarded(argument.sql()), argument.type().equals(SqlType.NULL) ? SqlType.INTEGER : argument.type());
    }

    private AggregateInput number(SqlType type) {
        SqlType given = argument.type();
        if (!given.isNumber() && !given.equals(SqlType.BOOLEAN) && !given.equals(SqlType.NULL)) {
            String columns = argument.reads().stream().map(Column::described).collect(joining(", "));
            throw argument.source()
                    .mistake(
                            function + "() needs numbers, but " + (columns.isEmpty() ? "it is given " + given : columns)
                                    + ". Declare its type under 'types', or cast it.");
        }
        return new AggregateInput(guarded(argument.sql()), type, type.isDecimal());
    }

    private Measure measure(AggregateInput input, Operation operation) {
        return new Measure(input, List.of(input), lastOfInstant, operation);
    }

    private Statistic make(SqlType type, Function<List<String>, String> finish, Measure... measures) {
        return new Statistic(List.of(measures), type, finish, expressions());
    }

    private List<TypedExpression> expressions() {
        List<Column> reads = Stream.concat(
                        argument.reads().stream(), conditions.stream().flatMap(condition -> condition.reads().stream()))
                .toList();
        TypedExpression evaluated = new TypedExpression(
                argument.source(), argument.sql(), argument.type(), reads, List.of(guarded(argument.sql())));
        return Stream.concat(conditions.stream(), Stream.of(evaluated)).toList();
    }

    /** The value is computed only for the events that pass, so a condition can guard a cast. */
    private String guarded(String value) {
        String guarded = value;
        for (int i = conditions.size() - 1; i >= 0; i--) {
            guarded = "CASE WHEN " + conditions.get(i).sql() + " THEN " + guarded + " END";
        }
        return guarded;
    }
}
