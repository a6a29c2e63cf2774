package dev.millrace.internal.step.verbs;

import dev.millrace.internal.base.error.SourceText;
import dev.millrace.internal.expr.Expression;
import dev.millrace.internal.expr.ExpressionBinder;
import dev.millrace.internal.expr.TieBreakRewriter;
import dev.millrace.internal.expr.TypedExpression;
import dev.millrace.internal.plan.Aggregation;
import dev.millrace.internal.plan.Schema;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.SqlType;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Binds a call of one of DuckDB's aggregates, and finds out whether it can be computed in two phases. */
final class AggregateCalls {
    /** For each aggregate, the one that merges its partial results. */
    private static final Map<String, String> MERGES = Map.of(
            "count",
            "sum",
            "count_star",
            "sum",
            "count_if",
            "sum",
            "countif",
            "sum",
            "sum",
            "sum",
            "min",
            "min",
            "max",
            "max",
            "bool_and",
            "bool_and",
            "bool_or",
            "bool_or");

    private AggregateCalls() {}

    static Aggregation.Call bind(
            ExpressionBinder expressions, Expression call, SourceText source, Schema input, String name) {
        Function<Expression, TypedExpression> bind =
                expression -> expressions.bind(expression, source, input.carried());
        TypedExpression whole = bind.apply(TieBreakRewriter.inAggregate(call, input.sortKeys()));
        Column result = new Column(name, whole.type());
        if (call.isDistinct() || call.arguments().size() > 1) {
            return new Aggregation.Call(result, whole, Optional.empty());
        }
        if (call.function().matches("avg|mean") && whole.type().equals(SqlType.DOUBLE)) {
            TypedExpression sum = bind.apply(call.calling("sum"));
            Column total = new Column(name + "_sum", sum.type());
            Column count = new Column(name + "_count", SqlType.BIGINT);
            Map<Column, String> partials = new LinkedHashMap<>();
            partials.put(total, sum.sql());
            partials.put(count, bind.apply(call.calling("count")).sql());
            String merge = "sum(" + total.sql() + ")::DOUBLE / sum(" + count.sql() + ")::DOUBLE";
            return new Aggregation.Call(result, whole, Optional.of(new Aggregation.Split(partials, merge)));
        }
        Column partial = new Column(name + "_part", whole.type());
        return new Aggregation.Call(
                result,
                whole,
                Optional.ofNullable(MERGES.get(call.function()))
                        .map(merge -> new Aggregation.Split(
                                Map.of(partial, whole.sql()), merge + "(" + partial.sql() + ")")));
    }
}
