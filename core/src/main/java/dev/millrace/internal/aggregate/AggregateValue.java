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
 * An expression around aggregates, as in a feature's {@code value}, for steps that aggregate other things than windows.
 *
 * @param outer an expression over the columns of {@code statistics} and {@code asOf}
 */
public record AggregateValue(TypedExpression outer, Map<Column, Statistic> statistics, Column asOf) {
    private static final String NAME = "value";

    public static boolean hasAggregate(Expression value, BindingScope scope) {
        return ValueBinder.hasAggregate(value, scope);
    }

    public static AggregateValue bind(Expression value, SourceText source, List<Column> columns, BindingScope scope) {
        if (!ValueBinder.hasAggregate(value, scope)) {
            throw source.mistake("'" + source + "' needs an aggregate, such as sum(x) or count(*).");
        }
        ValueBinder binder = new ValueBinder(scope, NAME, columns, Optional.empty(), Optional.empty());
        return new AggregateValue(binder.value(value, source), binder.statistics(), ValueBinder.asOf(NAME));
    }
}
