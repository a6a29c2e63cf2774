package dev.millrace.verbs;

import dev.millrace.expr.Expression;
import dev.millrace.plan.Lineage;
import dev.millrace.plan.Scope;
import dev.millrace.plan.Shape;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * The columns that an expression uses, as the user wrote it. Those that only settle its ties are not among them.
 *
 * @param spansRows whether it holds an aggregate or a window function, and so uses the groups too
 */
record Uses(List<String> columns, boolean spansRows) {
    static Uses of(Expression expression, Scope scope, Shape input) {
        boolean spansRows = expression.nodes().anyMatch(scope.expressions()::spansRows);
        List<String> columns = new ArrayList<>(expression.columns());
        if (spansRows) {
            columns.addAll(input.groups());
        }
        return new Uses(columns, spansRows);
    }

    Set<Lineage.Mark> marks(Lineage input) {
        return spansRows ? input.across(columns) : input.of(columns);
    }
}
