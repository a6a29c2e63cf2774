package dev.millrace.internal.aggregate;

import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.base.error.SourceText;
import dev.millrace.internal.expr.Expression;
import dev.millrace.internal.expr.ExpressionBinder;
import dev.millrace.internal.expr.SortKey;
import dev.millrace.internal.expr.TypedExpression;
import dev.millrace.internal.plan.Aggregation;
import dev.millrace.internal.plan.Schema;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.SqlType;
import java.util.List;
import java.util.Optional;

/** Binds a call over whole groups, as in {@code summarise}, of an {@link AggregateFunction.WithOwnSql}. */
final class OwnSqlCall {
    private OwnSqlCall() {}

    /** It is empty for the calls that DuckDB computes as they are written. */
    static Optional<Aggregation.Call> bind(
            ExpressionBinder expressions, Expression call, SourceText source, Schema input, String name) {
        Optional<AggregateRegistry.Overload> overload =
                AggregateRegistry.find(call).filter(any -> !call.isOrdered());
        if (overload.isEmpty() && call.callsAddedAggregate()) {
            throw source.mistake("%s() takes a value and a length, with no DISTINCT or ORDER BY, as in %s(x, 5)."
                    .formatted(call.function(), call.function()));
        }
        if (overload.isEmpty() || !(overload.get().function() instanceof AggregateFunction.WithOwnSql function)) {
            return Optional.empty();
        }
        List<Column> columns = input.physicalColumns();
        AggregateCall arguments = new AggregateCall(
                call.function(),
                Lists.indexed(
                        overload.get().values(),
                        i -> expressions.bind(call.arguments().get(i), source, columns)),
                type -> expressions.constant(call.arguments().get(1), type),
                Lists.map(call.filter().stream().toList(), test -> expressions.bindCondition(test, source, columns)),
                false,
                Optional.empty());
        BoundAggregate bound = function.bind(arguments);
        List<SortKey> order = order(bound.calls().get(0).kernel(), input);
        AggregateInput value = arguments.value(0);
        SqlType type = bound.type();
        TypedExpression whole = new TypedExpression(
                source,
                function.sqlOverGroup(arguments, value.type().cast(value.sql()), order),
                type,
                Lists.union(
                        Lists.flatMap(bound.expressions(), TypedExpression::reads), Lists.map(order, SortKey::column)),
                Lists.flatMap(bound.expressions(), TypedExpression::scalars));
        return Optional.of(new Aggregation.Call(
                new Column(name, type),
                whole,
                function.origins(arguments),
                function.splitOverGroup(arguments, name, order)));
    }

    /** The latest values go by time alone, but mere ties go by the last {@code arrange} if there was one. */
    private static List<SortKey> order(AggregateKernel kernel, Schema input) {
        if (!kernel.dependsOnOrder()) {
            return List.of();
        }
        return kernel.lastEvents() > 0 || input.order().arranged().isEmpty() ? oldestFirst(input) : input.sortKeys();
    }

    /** The order in which a feature would take the rows, or if they have no time yet, their own. */
    private static List<SortKey> oldestFirst(Schema input) {
        return input.roles()
                .time()
                .filter(time -> input.has(time.value()))
                .filter(time -> input.roles().order().stream().allMatch(order -> input.has(order.value())))
                .map(time -> Lists.concat(List.of(SortKey.ascending(input.column(time))), input.eventTieBreakers()))
                .orElseGet(input::sortKeys);
    }
}
