package dev.millrace.internal.step.features;

import dev.millrace.internal.expr.Expression;
import dev.millrace.internal.expr.ExpressionBinder;
import dev.millrace.internal.expr.TypedExpression;
import dev.millrace.internal.sql.Column;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** Finds the values that a condition requires of columns. No row meets two conditions that require different ones. */
final class RequiredValues {
    /** Each integer has one such spelling. */
    private static final Pattern INTEGER = Pattern.compile("0|-?[1-9][0-9]*");

    private RequiredValues() {}

    /** By the name of a column of text or integers, the value that it has in every row that meets the condition. */
    static Map<String, String> of(TypedExpression condition, ExpressionBinder expressions) {
        Expression whole = expressions.reparse(condition.sql());
        List<Expression> branches = whole.children();
        // An 'each' puts its own condition around the user's, as a CASE whose ELSE is null.
        boolean isGuarded = whole.kind().equals("CASE")
                && branches.size() == 3
                && expressions.sql(branches.get(2)).equals("NULL");
        Map<String, String> required = new HashMap<>();
        for (Expression part : (isGuarded ? branches.get(0) : whole).conjuncts()) {
            if (part.property("type").equals("COMPARE_EQUAL")) {
                part.children()
                        .get(0)
                        .bareColumn()
                        .flatMap(name -> Column.find(condition.reads(), name))
                        .ifPresent(column -> literal(part.children().get(1), column, expressions)
                                .ifPresent(value -> required.put(column.name(), value)));
            }
        }
        return required;
    }

    private static Optional<String> literal(Expression value, Column column, ExpressionBinder expressions) {
        Expression constant = value.kind().equals("CAST") ? value.children().get(0) : value;
        String text = constant.textLiteral();
        boolean hasColumnsType = !value.kind().equals("CAST")
                || expressions
                        .sql(value)
                        .equals(expressions.sql(
                                expressions.reparse(column.type().cast(expressions.sql(constant)))));
        if (!constant.kind().equals("CONSTANT") || !hasColumnsType) {
            return Optional.empty();
        }
        return column.type().isText()
                ? Optional.of(text).filter(written -> !written.isEmpty())
                : Optional.of(text.isEmpty() ? expressions.sql(constant) : text)
                        .filter(written -> column.type().isInteger()
                                && INTEGER.matcher(written).matches());
    }
}
