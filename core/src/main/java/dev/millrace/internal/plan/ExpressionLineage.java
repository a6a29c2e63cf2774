package dev.millrace.internal.plan;

import dev.millrace.internal.expr.Expression;
import dev.millrace.internal.expr.ExpressionBinder;
import dev.millrace.internal.expr.TypedExpression;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.Sql;
import dev.millrace.internal.sql.SqlType;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** Which source columns the value of an expression is made of, and which conditions it has inside it. */
public record ExpressionLineage(ExpressionBinder expressions, Lineage input) {
    private static final Pattern TEST_TYPES =
            Pattern.compile("COMPARE_\\w+|CONJUNCTION_\\w+|OPERATOR_(NOT|IS_NULL|IS_NOT_NULL)");
    private static final Pattern TEST_FUNCTIONS = Pattern.compile(
            "!?~~[*~]?|\\^@|contains|prefix|suffix|(starts|ends)_with|regexp_(matches|full_match)|(not_)?i?like_escape"
                    + "|(list|array)_(contains|has\\w*)|is(nan|inf|finite)");

    /** The lineage at the end of a table, with marks of values and labels alone. A column of booleans is a condition. */
    public static Lineage trace(BoundTable table) {
        return trace(table, new HashMap<>());
    }

    private static Lineage trace(BoundTable table, Map<String, Lineage> known) {
        Lineage lineage = known.get(table.name());
        if (lineage == null) {
            lineage = table.from()
                    .map(parent -> inherited(trace(parent, known), parent, table))
                    .orElseGet(() -> ofSource(table.start()));
            for (BoundTable.Labelled step : table.steps()) {
                lineage = step.step().trace(lineage, other -> trace(other, known));
            }
            known.put(table.name(), lineage);
        }
        return lineage;
    }

    private static Lineage inherited(Lineage lineage, BoundTable parent, BoundTable table) {
        ColumnRoles before = parent.schema().roles();
        boolean keepsTime = before.time().isEmpty()
                || table.start().roles().time().stream()
                        .allMatch(time -> before.isTime(time.value()) || lineage.copiesTime(time.value()));
        return keepsTime ? lineage : lineage.retimed();
    }

    private static Lineage ofSource(Schema source) {
        Map<String, Set<Lineage.Mark>> marks = new HashMap<>();
        for (Column column : source.columns()) {
            String name = Sql.fold(column.name());
            boolean isCondition = column.type().equals(SqlType.BOOLEAN);
            marks.put(name, Set.of(isCondition ? new Lineage.Condition(column.name()) : new Lineage.Source(name)));
        }
        return new Lineage(marks, Set.of(), false);
    }

    /** The {@link Lineage.OfValue} marks of an expression. There are none unless its columns have some. */
    public Set<Lineage.Mark> of(Expression value) {
        Set<Lineage.Mark> marks = new HashSet<>();
        if (input.tracesValues(value.anySpansRows() ? input.columns().keySet() : value.columns())) {
            collect(value, false, marks);
        }
        return marks;
    }

    /** The same for expressions that have been bound. */
    public Set<Lineage.Mark> ofAll(List<TypedExpression> values) {
        Set<Lineage.Mark> marks = new HashSet<>();
        for (TypedExpression value : values) {
            if (input.tracesValues(Column.names(value.reads()))) {
                collect(expressions.reparse(value.sql()), false, marks);
            }
        }
        return marks;
    }

    private void collect(Expression node, boolean isCondition, Set<Lineage.Mark> marks) {
        if (node.kind().equals("COLUMN_REF")) {
            input.of(node.columns()).stream()
                    .filter(mark -> isCondition ? mark instanceof Lineage.Condition : mark instanceof Lineage.OfValue)
                    .filter(mark -> !(mark instanceof Lineage.CopyOfTime))
                    .forEach(marks::add);
        } else if (isCondition
                || TEST_TYPES.matcher(node.property("type")).matches()
                || TEST_FUNCTIONS.matcher(node.function()).matches()) {
            if (!node.columns().isEmpty()) {
                boolean isNullTest = node.property("type").equals("OPERATOR_IS_NOT_NULL");
                marks.add(new Lineage.Condition(expressions.sql(node), isNullTest, false));
            }
        } else if (node.spansRows()) {
            Set<Lineage.Mark> read = new HashSet<>();
            node.arguments().forEach(argument -> collect(argument, false, read));
            marks.addAll(input.summary(read));
            node.filter().ifPresent(filter -> collect(filter, true, marks));
        } else {
            List<Expression> children = node.children();
            for (int i = 0; i < children.size(); i++) {
                // The children of a CASE are each WHEN and its THEN, and then the ELSE.
                boolean chooses = node.kind().equals("CASE")
                        ? i % 2 == 0 && i + 1 < children.size()
                        : node.function().equals("if") && i == 0;
                if (chooses && dropsWhatMatches(children)) {
                    Set<Lineage.Mark> conditions = new HashSet<>();
                    collect(children.get(i), true, conditions);
                    conditions.forEach(mark -> marks.add(((Lineage.Condition) mark).dropping(true)));
                } else {
                    collect(children.get(i), chooses, marks);
                }
            }
        }
    }

    /** Whether a choice between two values is like {@code case when refund then 0 else amount end}. */
    private static boolean dropsWhatMatches(List<Expression> choice) {
        return choice.size() == 3
                && choice.get(1).columns().isEmpty()
                && !choice.get(2).columns().isEmpty();
    }
}
