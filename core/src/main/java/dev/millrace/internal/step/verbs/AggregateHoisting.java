package dev.millrace.internal.step.verbs;

import static java.util.Objects.requireNonNull;

import dev.millrace.internal.aggregate.DuckDbAggregateCall;
import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.base.error.SourceText;
import dev.millrace.internal.expr.DplyrFunctions;
import dev.millrace.internal.expr.Expression;
import dev.millrace.internal.expr.TieBreakRewriter;
import dev.millrace.internal.expr.TypedExpression;
import dev.millrace.internal.plan.Aggregation;
import dev.millrace.internal.plan.BindingScope;
import dev.millrace.internal.plan.Schema;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.Sql;
import dev.millrace.internal.step.verbs.AddWindowColumns.PartitionKeys;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Moves the aggregates and window functions in expressions into columns of their own, each computed over its whole
 * group. What is left of each expression needs only its own row.
 */
record AggregateHoisting(BindingScope scope, StepSequence sequence) {
    /** An expression, and the text that it came from. */
    record Parsed(Expression expression, SourceText source) {}

    Expression parse(SourceText source) {
        Expression expression = scope.expressions().parse(source);
        scope.expressions().resolve(expression, source, sequence.schema().columns());
        return expression;
    }

    /** What is left of one expression once its calls are hoisted. */
    Expression hoist(Expression expression, SourceText source) {
        return hoistAll(List.of(new Parsed(expression, source))).get(0).expression();
    }

    /** Hoists every call. Calls inside calls, as in {@code max(x - avg(x))}, take one pass for each level. */
    List<Parsed> hoistAll(List<Parsed> expressions) {
        List<Parsed> current = expressions;
        while (current.stream().map(Parsed::expression).anyMatch(Expression::anySpansRows)) {
            Pass pass = new Pass();
            current = Lists.map(
                    current, parsed -> new Parsed(pass.replace(parsed.expression(), parsed.source()), parsed.source()));
            pass.addSteps();
        }
        return current;
    }

    private final class Pass {
        private final Schema input = sequence.schema();
        private final Map<String, Column> results = new HashMap<>();
        private final List<Aggregation.Call> aggregates = new ArrayList<>();
        private final Map<PartitionKeys, Map<Column, TypedExpression>> windowsByPartition = new LinkedHashMap<>();
        private final Map<Column, SequentialWindow> sequential = new HashMap<>();

        Expression replace(Expression node, SourceText source) {
            if (!node.spansRows() || node.children().stream().anyMatch(Expression::anySpansRows)) {
                return node.mapChildren(child -> replace(child, source));
            }
            String call = scope.expressions().sql(node);
            if (!results.containsKey(call)) {
                String name = Sql.RESERVED + "call_" + sequence.size() + "_" + results.size();
                results.put(call, node.isWindow() ? window(node, source, name) : aggregate(node, source, name));
            }
            return Expression.column(requireNonNull(results.get(call)).name());
        }

        private Column aggregate(Expression node, SourceText source, String name) {
            Aggregation.Call call = DuckDbAggregateCall.bind(scope.expressions(), node, source, input, name);
            aggregates.add(call);
            return call.result();
        }

        private Column window(Expression node, SourceText source, String name) {
            checkOrder(source);
            Expression deterministic = TieBreakRewriter.inWindow(node, input.groups(), input.sortKeys());
            TypedExpression value = scope.expressions().bind(deterministic, source, input.physicalColumns());
            List<TypedExpression> keys = Lists.map(
                    deterministic.partitions(), key -> scope.expressions().bind(key, source, input.columns()));
            List<Column> plain = deterministic.partitions().stream()
                    .flatMap(key -> key.bareColumn().flatMap(column -> Column.find(input.columns(), column)).stream())
                    .toList();
            Column result = new Column(name, value.type());
            SequentialWindow.of(node, source, input, scope.expressions())
                    .ifPresent(kind -> sequential.put(result, kind));
            PartitionKeys partition = new PartitionKeys(Lists.map(keys, TypedExpression::sql), plain);
            windowsByPartition
                    .computeIfAbsent(partition, unused -> new LinkedHashMap<>())
                    .put(result, value);
            return result;
        }

        private void checkOrder(SourceText source) {
            if (input.order().isKnown()) {
                return;
            }
            DplyrFunctions.firstInRowOrder(scope.expressions().reparse(source.value()))
                    .ifPresent(function -> {
                        throw source.mistake(function
                                + "() goes by the order of the rows, and here they have none: a database and 'insights' leave none,"
                                + " nor does a union, a right join or a full join with such rows."
                                + " Put 'arrange' just before this step, or on the table that has those rows.");
                    });
        }

        void addSteps() {
            if (!aggregates.isEmpty()) {
                Schema output = input.plus(Lists.map(aggregates, Aggregation.Call::result));
                sequence.add(new AddGroupAggregates(output, new Aggregation(input.groupColumns(), aggregates)));
            }
            windowsByPartition.forEach((partition, windows) -> {
                AddWindowColumns whole =
                        new AddWindowColumns(sequence.schema().plus(List.copyOf(windows.keySet())), partition, windows);
                boolean isSequential = sequential.keySet().containsAll(windows.keySet());
                sequence.add(isSequential ? new AddSequentialColumns(whole, sequential) : whole);
            });
        }
    }
}
