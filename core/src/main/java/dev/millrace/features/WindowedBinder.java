package dev.millrace.features;

import dev.millrace.error.Abandoned;
import dev.millrace.error.Text;
import dev.millrace.expr.Expression;
import dev.millrace.expr.Expressions;
import dev.millrace.expr.Typed;
import dev.millrace.features.window.Window;
import dev.millrace.plan.BoundTable;
import dev.millrace.plan.KeyPair;
import dev.millrace.plan.Scope;
import dev.millrace.plan.Shape;
import dev.millrace.sql.Column;
import dev.millrace.sql.Sql;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Binds a feature that reads a table of events. */
final class WindowedBinder {
    private static final Set<String> PLANNED = Set.of("median", "quantile_cont", "ewma", "as_of");

    private final FeatureSpec spec;

    private final Expressions expressions;
    private final Shape events;
    private final List<Typed> conditions = new ArrayList<>();
    private final Map<Column, Statistic> statistics = new LinkedHashMap<>();

    private WindowedBinder(FeatureSpec spec, Scope scope, Shape events) {
        this.spec = spec;

        this.expressions = scope.expressions();
        this.events = events;
    }

    static Feature bind(FeatureSpec spec, Text from, Scope scope) {
        Optional<Expression> value =
                scope.mistakes().attempt(() -> scope.expressions().parse(spec.value()));
        Optional<Long> length = scope.mistakes()
                .attempt(() -> spec.windows().isEmpty()
                        ? Window.ALL_HISTORY
                        : spec.windows().get(0).nanos());
        BoundTable table = scope.table(from);
        Optional<EventTable> events = scope.mistakes().attempt(() -> EventTable.of(from, scope));
        List<KeyPair> by =
                spec.by().orElseGet(() -> KeyPair.of(table.shape().roles().key().orElse(List.of())));
        boolean keysExist = scope.mistakes()
                        .attemptEach(by, pair -> table.column(pair.right()))
                        .size()
                == by.size();
        WindowedBinder binder = new WindowedBinder(spec, scope, table.shape());
        spec.where()
                .ifPresent(where -> scope.mistakes()
                        .check(() -> binder.conditions.add(
                                binder.condition(scope.expressions().parse(where), where))));
        Typed typed = binder.value(value.orElseThrow(Abandoned::new));
        if (!keysExist) {
            throw new Abandoned();
        }
        return new Feature.Windowed(
                spec.name().value(),
                typed,
                binder.statistics,
                events.orElseThrow(Abandoned::new),
                by,
                length.orElseThrow(Abandoned::new),
                spec.inclusive());
    }

    private Typed value(Expression value) {
        Text source = spec.value();
        value.nodes()
                .filter(node ->
                        PLANNED.contains(node.function()) || (expressions.isAggregate(node) && node.isDistinct()))
                .findFirst()
                .ifPresent(node -> {
                    throw source.mistake(node.function() + (node.isDistinct() ? "(distinct)" : "()")
                            + " in a feature is not supported by this version of Millrace.");
                });
        expressions.resolve(value, source, events.columns());
        Expression outer = value.nodes().anyMatch(expressions::spansRows)
                ? withoutAggregates(value)
                : add(Statistic.latest(expressions.bind(value, source, events.columns()), conditions));
        for (String name : outer.columns()) {
            if (Column.find(statistics.keySet(), name).isEmpty()) {
                throw source.mistake(
                        "'" + name + "' stands outside the aggregates, but has a value for each event. Use last(" + name
                                + ") for the latest.");
            }
        }
        return expressions.bind(outer, source, List.copyOf(statistics.keySet()));
    }

    private Expression withoutAggregates(Expression node) {
        Text source = spec.value();
        if (!expressions.spansRows(node)) {
            return node.mapChildren(this::withoutAggregates);
        }
        if (node.isWindow() || node.isOrdered()) {
            throw source.mistake(
                    "a feature takes no OVER or ORDER BY: its 'window' picks the events, which are in time order.");
        }
        List<Typed> all = Stream.concat(
                        conditions.stream(), node.filter().stream().map(filter -> condition(filter, source)))
                .toList();
        if (node.function().matches("count(_star)?") && node.arguments().isEmpty()) {
            return add(Statistic.countAll(all));
        }
        Optional<Statistic> statistic = node.arguments().size() == 1
                ? Statistic.of(
                        node.function(),
                        expressions.bind(rowWise(node.arguments().get(0), source), source, events.columns()),
                        all)
                : Optional.empty();
        return add(statistic.orElseThrow(() -> source.mistake("a feature cannot use " + node.function()
                + "() like this. Its aggregates take one argument: " + String.join(", ", Statistic.NAMES) + ".")));
    }

    private Typed condition(Expression expression, Text source) {
        return expressions.bindCondition(rowWise(expression, source), source, events.columns());
    }

    private Expression rowWise(Expression expression, Text source) {
        if (expression.nodes().anyMatch(expressions::spansRows)) {
            throw source.mistake(
                    "'" + source + "' has an aggregate where the value of one event belongs. It could see the future.");
        }
        return expression;
    }

    private Expression add(Statistic statistic) {
        Column column = new Column(Sql.RESERVED + statistics.size() + "_" + spec.name(), statistic.type());
        statistics.put(column, statistic);
        return Expression.column(column.name());
    }
}
