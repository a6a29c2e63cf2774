package dev.millrace.internal.aggregate;

import dev.millrace.internal.base.error.SourceText;
import dev.millrace.internal.expr.Expression;
import dev.millrace.internal.expr.TypedExpression;
import dev.millrace.internal.plan.BindingScope;
import dev.millrace.internal.sql.Column;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * An expression around aggregates, as in a feature's {@code value}, for steps that aggregate groups rather than windows.
 *
 * @param outer an expression over the columns of {@code aggregates} and {@code asOf}
 */
public record AggregateExpression(TypedExpression outer, Map<Column, BoundAggregate> aggregates, Column asOf) {
    private static final String NAME = "value";

    public static AggregateExpression bind(
            Expression value, SourceText source, List<Column> columns, BindingScope scope) {
        if (!AggregateExpressionBinder.hasAggregate(value, scope)) {
            throw source.mistake("'" + source + "' needs an aggregate, such as sum(x) or count(*).");
        }
        AggregateExpressionBinder binder =
                new AggregateExpressionBinder(scope, NAME, columns, Optional.empty(), Optional.empty());
        return new AggregateExpression(
                binder.value(value, source), binder.aggregates(), AggregateExpressionBinder.asOf(NAME));
    }
}
