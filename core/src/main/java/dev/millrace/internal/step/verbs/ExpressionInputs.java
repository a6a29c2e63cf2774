package dev.millrace.internal.step.verbs;

import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.expr.Expression;
import dev.millrace.internal.expr.ExpressionBinder;
import dev.millrace.internal.plan.BindingScope;
import dev.millrace.internal.plan.ExpressionLineage;
import dev.millrace.internal.plan.Lineage;
import dev.millrace.internal.plan.Schema;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The columns that some expressions use, as the user wrote them. Columns that only break ties are left out.
 *
 * @param spansRows whether they hold an aggregate or a window function, and so use the groups too
 * @param rows what they are evaluated on
 */
record ExpressionInputs(
        List<Expression> values, List<String> columns, boolean spansRows, Schema rows, ExpressionBinder expressions) {
    static ExpressionInputs of(Expression expression, BindingScope scope, Schema input) {
        return of(List.of(expression), expression.anySpansRows(), scope, input);
    }

    static ExpressionInputs of(List<Expression> values, boolean spansRows, BindingScope scope, Schema input) {
        List<String> columns = new ArrayList<>(Lists.flatMap(values, Expression::columns));
        if (spansRows && !values.isEmpty()) {
            columns.addAll(input.groups());
        }
        return new ExpressionInputs(values, columns, spansRows, input, scope.expressions());
    }

    /** The {@link #marks}, where the result's own time accounts for the labels of all the rows that it reads. */
    Set<Lineage.Mark> marksInPlace(Lineage input) {
        ExpressionLineage flow = new ExpressionLineage(expressions, input);
        return values.stream()
                .map(flow::of)
                .reduce(Lineage.indirect(spansRows ? input.across(columns) : input.of(columns)), Lineage::union);
    }

    Set<Lineage.Mark> marks(Lineage input) {
        Set<Lineage.Mark> marks = marksInPlace(input);
        boolean movesLabels = values.stream()
                .flatMap(Expression::nodes)
                .anyMatch(node -> node.spansRows() && readsLabels(node, input) && !staysInOneInstant(node, input));
        return movesLabels ? Lineage.union(marks, Set.of(Lineage.Label.OF_ANOTHER_TIME)) : marks;
    }

    /** A count of the rows in each class reads no more of the labels than it does after a {@code group_by}. */
    private static boolean readsLabels(Expression call, Lineage input) {
        List<Expression> classes = call.function().matches("count(_star)?") ? call.partitions() : List.of();
        return labelsIn(List.of(call), input) > labelsIn(classes, input);
    }

    private static long labelsIn(List<Expression> parts, Lineage input) {
        return parts.stream()
                .flatMap(Expression::nodes)
                .filter(node -> node.kind().equals("COLUMN_REF")
                        && node.columns().stream().anyMatch(input::hasLabels))
                .count();
    }

    private boolean staysInOneInstant(Expression call, Lineage input) {
        return Stream.concat(
                        rows.groups().stream(), call.partitions().stream().flatMap(key -> key.bareColumn().stream()))
                .anyMatch(name -> rows.roles().isTime(name) || input.copiesTime(name));
    }
}
