package dev.millrace.internal.step.stream.bars;

import static java.util.Objects.requireNonNull;

import dev.millrace.internal.aggregate.AggregateExpressionBinder;
import dev.millrace.internal.aggregate.BoundAggregate;
import dev.millrace.internal.aggregate.KernelCallDeduplicator;
import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.base.error.SourceText;
import dev.millrace.internal.expr.Expression;
import dev.millrace.internal.expr.ExpressionBinder;
import dev.millrace.internal.expr.TypedExpression;
import dev.millrace.internal.plan.BindingScope;
import dev.millrace.internal.plan.ExpressionLineage;
import dev.millrace.internal.plan.Lineage;
import dev.millrace.internal.plan.Schema;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.Sql;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The summaries of a bar, checked against the columns of its events.
 *
 * @param values by name, expressions over the columns of {@code aggregates} and {@link #AS_OF}
 */
record BarSummaries(
        Map<SourceText, TypedExpression> values, Map<Column, BoundAggregate> aggregates, ExpressionBinder expressions) {
    private static final String NAME = "bar";

    /** Stands for {@code as_of()}, which is the bar's time. */
    static final Column AS_OF = AggregateExpressionBinder.asOf(NAME);

    static BarSummaries bind(List<BarsStep.Summary> summaries, BindingScope scope, Schema events) {
        AggregateExpressionBinder binder =
                new AggregateExpressionBinder(scope, NAME, events.columns(), Optional.empty(), Optional.empty());
        Map<String, Expression> earlier = new HashMap<>();
        Map<SourceText, TypedExpression> values = new LinkedHashMap<>();
        for (BarsStep.Summary summary : summaries) {
            SourceText source = summary.value();
            String name = Schema.newName(summary.name());
            Optional<TypedExpression> typed = scope.mistakes().attempt(() -> {
                Expression value = withEarlier(scope.expressions().parse(source), earlier, scope);
                if (!AggregateExpressionBinder.hasAggregate(value, scope)) {
                    throw source.mistake("'" + source + "' needs an aggregate, such as last(x), sum(x) or count(*).");
                }
                if (value.nodes().anyMatch(node -> node.function().equals("previous"))) {
                    throw source.mistake(
                            "previous() belongs in a feature. Add the earlier value with 'features' first.");
                }
                earlier.put(Sql.fold(name), value);
                return binder.value(value, source);
            });
            values.put(summary.name(), typed.orElse(TypedExpression.unknown(source)));
        }
        return new BarSummaries(values, binder.aggregates(), scope.expressions());
    }

    /** Outside aggregates, the name of an earlier summary stands for its expression, as it does in {@code summarise}. */
    private static Expression withEarlier(Expression node, Map<String, Expression> earlier, BindingScope scope) {
        if (AggregateExpressionBinder.isAggregate(node, scope)) {
            return node;
        }
        return node.bareColumn()
                .map(name -> earlier.get(Sql.fold(name)))
                .orElseGet(() -> node.mapChildren(child -> withEarlier(child, earlier, scope)));
    }

    /** The user's expressions that are evaluated for each event. */
    List<TypedExpression> ofEvents() {
        return Lists.flatMap(aggregates.values(), BoundAggregate::expressions);
    }

    /** Adds the summaries to the lineage of the bars. One may have the name of a column of the events, but not its lineage. */
    Lineage trace(Lineage bars, Lineage events) {
        ExpressionLineage flow = new ExpressionLineage(expressions, events);
        Lineage lineage = bars;
        for (Map.Entry<SourceText, TypedExpression> summary : values.entrySet()) {
            List<TypedExpression> arguments = Lists.flatMap(
                    Lists.filter(summary.getValue().reads(), aggregates::containsKey),
                    column -> requireNonNull(aggregates.get(column)).expressions());
            Set<Lineage.Mark> read = events.of(Column.names(Lists.flatMap(arguments, TypedExpression::reads)));
            lineage = lineage.with(
                    summary.getKey().value(),
                    Lineage.union(
                            Lineage.indirect(Lineage.union(events.anything(), read)),
                            events.summary(flow.ofAll(arguments))));
        }
        return lineage;
    }

    /** The names of the summaries that read more than the last value of a bar. */
    List<String> ofWholeBar() {
        List<Column> whole = Lists.filter(
                aggregates.keySet(),
                column -> !requireNonNull(aggregates.get(column)).isOfLastEvent());
        return values.entrySet().stream()
                .filter(summary -> summary.getValue().reads().stream().anyMatch(whole::contains))
                .map(summary -> summary.getKey().value())
                .toList();
    }

    /** A select item for each aggregate, over the results of the folds that it adds. */
    List<String> finished(KernelCallDeduplicator folds) {
        List<String> items = new ArrayList<>();
        aggregates.forEach((column, aggregate) -> {
            List<String> results = Lists.map(aggregate.calls(), call -> {
                int fold = folds.add(call);
                return BarColumns.decodedResult(fold, folds.folds().get(fold));
            });
            items.add(column.as(aggregate.finish().apply(results)));
        });
        return items;
    }
}
