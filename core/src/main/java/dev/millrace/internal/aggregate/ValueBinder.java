package dev.millrace.internal.aggregate;

import dev.millrace.internal.base.error.SourceText;
import dev.millrace.internal.expr.Expression;
import dev.millrace.internal.expr.ExpressionBinder;
import dev.millrace.internal.expr.TypedExpression;
import dev.millrace.internal.plan.BindingScope;
import dev.millrace.internal.plan.DurationLiteral;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.Sql;
import dev.millrace.internal.sql.SqlType;
import dev.millrace.internal.udf.code.UserAggregate;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Binds the {@code where} and {@code value} of one feature, which it splits into statistics and an expression over them. */
public final class ValueBinder {
    private static final String AGGREGATES =
            "count(*), count(distinct x), quantile_cont(x, 0.9), ewma(x, '10s'), and on one argument "
                    + "count, sum, avg, min, max, stddev, stddev_pop, variance, var_pop, first, last and median";

    private final BindingScope scope;
    private final ExpressionBinder expressions;
    private final String name;
    private final List<Column> columns;
    private final Optional<InlinedSeries> inlined;
    private final Optional<Column> starts;
    private final List<TypedExpression> conditions = new ArrayList<>();
    private final Map<Column, Statistic> statistics = new LinkedHashMap<>();

    /**
     * @param columns those of the events
     * @param inlined if the events are a series that is read straight from its table, what its one column stands for
     * @param starts the instants from which the ages of events count, if not their own times
     */
    public ValueBinder(
            BindingScope scope,
            String name,
            List<Column> columns,
            Optional<InlinedSeries> inlined,
            Optional<Column> starts) {
        this.starts = starts;
        this.scope = scope;
        this.expressions = scope.expressions();
        this.name = name;
        this.columns = columns;
        this.inlined = inlined;
    }

    /**
     * A series that is read straight from its table.
     *
     * @param tableColumns the columns of that table
     * @param value what the one column of the series stands for
     */
    public record InlinedSeries(List<Column> tableColumns, Expression value) {}

    /** The column that stands for {@code as_of()} in the value of a feature. */
    public static Column asOf(String feature) {
        return new Column(Sql.RESERVED + "as_of_" + feature, SqlType.INSTANT_NANOS);
    }

    public static boolean hasAggregate(Expression value, BindingScope scope) {
        return value.nodes().anyMatch(node -> isAggregate(node, scope));
    }

    public static boolean usesTime(Expression value) {
        return value.nodes().anyMatch(ValueBinder::isAsOf);
    }

    /** Binds an expression over {@code as_of()} and some columns. */
    public static TypedExpression bindOuter(
            Expression value,
            SourceText source,
            String feature,
            Collection<Column> columns,
            ExpressionBinder expressions) {
        Column asOf = asOf(feature);
        return expressions.bind(
                value.rewrite(node -> isAsOf(node) ? Expression.column(asOf.name()) : node),
                source,
                Stream.concat(columns.stream(), Stream.of(asOf)).toList());
    }

    public Map<Column, Statistic> statistics() {
        return statistics;
    }

    /** Restricts the statistics that are bound after this. */
    public TypedExpression where(SourceText where) {
        TypedExpression condition = condition(expressions.parse(where), where);
        conditions.add(condition);
        return condition;
    }

    public TypedExpression value(Expression value, SourceText source) {
        expressions.resolve(value, source, columns);
        if (hasAggregate(value, scope)) {
            Expression outer = withoutAggregates(value, source);
            for (String column : outer.columns()) {
                if (Column.find(statistics.keySet(), column).isEmpty()) {
                    throw source.mistake(
                            "'" + column + "' stands outside the aggregates, but has a value for each event. Use last("
                                    + column + ") for the latest.");
                }
            }
            return bindOuter(outer, source, name, statistics.keySet(), expressions);
        }
        if (!usesTime(value)) {
            return bindOuter(latest(value, source), source, name, statistics.keySet(), expressions);
        }
        TypedExpression outer = bindOuter(aroundTime(value, source), source, name, statistics.keySet(), expressions);
        String hasEvent = expressions.sql(add(everyEvent(source, conditions).count(Operation.Kind.COUNT))) + " > 0";
        String sql = "CASE WHEN " + hasEvent + " THEN " + outer.sql() + " END";
        return new TypedExpression(
                source,
                sql,
                outer.type(),
                Stream.concat(outer.reads().stream(), statistics.keySet().stream())
                        .distinct()
                        .toList(),
                List.of(sql));
    }

    /** An expression over one event, in the columns of the table that is read. */
    public Expression overTable(Expression expression) {
        return inlined.map(series -> expression.replacing(Map.of(columns.get(0).name(), series.value())))
                .orElse(expression);
    }

    public static boolean isAggregate(Expression node, BindingScope scope) {
        return scope.expressions().spansRows(node)
                || node.function().equals("ewma")
                || scope.shared(UserAggregates.class).has(node.function());
    }

    public static boolean isBuiltIn(Expression call, BindingScope scope) {
        return scope.expressions().spansRows(call) || call.function().equals("ewma") || isAsOf(call);
    }

    private static boolean isAsOf(Expression node) {
        return node.function().equals("as_of") && node.arguments().isEmpty();
    }

    /** Takes from the latest event each largest part of an expression that needs nothing else. */
    private Expression aroundTime(Expression node, SourceText source) {
        boolean ofEvent = !usesTime(node)
                && !node.columns().isEmpty()
                && node.columns().stream()
                        .allMatch(column -> Column.find(columns, column).isPresent());
        return ofEvent ? latest(node, source) : node.mapChildren(child -> aroundTime(child, source));
    }

    private Expression latest(Expression value, SourceText source) {
        return add(of("", value, source, conditions).latest());
    }

    private Expression withoutAggregates(Expression node, SourceText source) {
        if (!isAggregate(node, scope)) {
            return node.mapChildren(child -> withoutAggregates(child, source));
        }
        if (node.isWindow() || node.isOrdered()) {
            throw source.mistake(
                    "a feature takes no OVER or ORDER BY: its 'window' picks the events, which are in time order.");
        }
        List<TypedExpression> all = Stream.concat(
                        conditions.stream(), node.filter().stream().map(filter -> condition(filter, source)))
                .toList();
        return add(statistic(node, source, all)
                .orElseThrow(() -> source.mistake("a value cannot use " + node.function()
                        + "() like this. Its aggregates are " + AGGREGATES + ".")));
    }

    private Optional<Statistic> statistic(Expression call, SourceText source, List<TypedExpression> filters) {
        String function = call.function();
        List<Expression> arguments = call.arguments();
        if (scope.shared(UserAggregates.class).has(function)) {
            UserAggregate user = scope.shared(UserAggregates.class).named(function);
            if (arguments.size() != user.arguments() || call.isDistinct()) {
                throw source.mistake(function + "() takes " + user.arguments()
                        + (user.arguments() == 1 ? " number" : " numbers") + ", and no DISTINCT.");
            }
            List<Statistics> each = arguments.stream()
                    .map(argument -> of(function, argument, source, filters))
                    .toList();
            return Optional.of(each.get(0).user(user, each.subList(1, each.size())));
        }
        if (arguments.isEmpty()) {
            return Optional.of(everyEvent(source, filters).count(Operation.Kind.COUNT))
                    .filter(count -> function.matches("count(_star)?"));
        }
        Statistics ofValue = of(function, arguments.get(0), source, filters);
        return switch ((call.isDistinct() ? "distinct " : "") + function + "/" + arguments.size()) {
            case "distinct count/1" -> Optional.of(ofValue.count(Operation.Kind.DISTINCT));
            case "quantile_cont/2" -> Optional.of(ofValue.quantile(fraction(arguments.get(1), source)));
            case "ewma/2" -> Optional.of(ofValue.fadingMean(halfLife(arguments.get(1), source), starts));
            default -> arguments.size() == 1 && !call.isDistinct() ? ofValue.named() : Optional.empty();
        };
    }

    private double fraction(Expression argument, SourceText source) {
        return expressions
                .constant(argument, SqlType.DOUBLE)
                .filter(text -> text.matches("[\\d.eE-]+"))
                .map(Double::valueOf)
                .filter(fraction -> fraction >= 0 && fraction <= 1)
                .orElseThrow(
                        () -> source.mistake(
                                "the second argument of quantile_cont() is one number from 0 to 1, as in quantile_cont(x, 0.9)."));
    }

    private DurationLiteral halfLife(Expression argument, SourceText source) {
        DurationLiteral halfLife = DurationLiteral.parse(source.with(expressions
                .constant(argument, SqlType.TEXT)
                .orElseThrow(() ->
                        source.mistake("the second argument of ewma() is its half-life, as in ewma(x, '10s')."))));
        if (halfLife.amount() == 0) {
            throw source.mistake("the half-life of ewma() must be longer than 0.");
        }
        return halfLife;
    }

    private Statistics everyEvent(SourceText source, List<TypedExpression> filters) {
        return new Statistics(
                "count",
                new TypedExpression(source, "true", SqlType.BOOLEAN, List.of(), List.of()),
                filters,
                inlined.isPresent());
    }

    private Statistics of(String function, Expression argument, SourceText source, List<TypedExpression> filters) {
        return new Statistics(
                function,
                expressions.bind(ofOneEvent(argument, source), source, readable()),
                filters,
                inlined.isPresent());
    }

    private TypedExpression condition(Expression expression, SourceText source) {
        return expressions.bindCondition(ofOneEvent(expression, source), source, readable());
    }

    private List<Column> readable() {
        return inlined.map(InlinedSeries::tableColumns).orElse(columns);
    }

    private Expression ofOneEvent(Expression expression, SourceText source) {
        if (hasAggregate(expression, scope)) {
            throw source.mistake(
                    "'" + source + "' has an aggregate where the value of one event belongs. It could see the future.");
        }
        if (usesTime(expression)) {
            throw source.mistake(
                    "as_of() belongs outside aggregates and conditions, as in epoch(as_of()) - epoch(max(ts)). "
                            + "To pick events by their age, use 'window' and 'lag'.");
        }
        return overTable(expression);
    }

    private Expression add(Statistic statistic) {
        Column column = new Column(Sql.RESERVED + statistics.size() + "_" + name, statistic.type());
        statistics.put(column, statistic);
        return Expression.column(column.name());
    }
}
