package dev.millrace.internal.step.verbs;

import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.base.error.SourceText;
import dev.millrace.internal.base.yaml.YamlFields;
import dev.millrace.internal.base.yaml.YamlNode;
import dev.millrace.internal.expr.Expression;
import dev.millrace.internal.expr.ExpressionBinder;
import dev.millrace.internal.plan.BindingScope;
import dev.millrace.internal.plan.ColumnPattern;
import dev.millrace.internal.plan.Schema;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Turns {@code "mean_*": {across: COLUMNS, value: mean(it)}} into an assignment for each column. */
final class Across {
    private static final String IT = "it";

    /** The columns that a pattern may match, given the pattern and the names that the step has assigned so far. */
    interface Candidates {
        List<String> of(SourceText pattern, List<String> assigned);
    }

    private Across() {}

    static Assignment read(YamlNode.Entry entry) {
        YamlFields fields = entry.value().fields(List.of("across", "value"));
        List<SourceText> columns = fields.required("across", YamlNode::texts);
        SourceText value = fields.required("value", YamlNode::sql);
        if (columns.isEmpty()) {
            throw entry.value().mistake("'across' needs at least one column.");
        }
        if (!entry.key().value().contains("*")) {
            throw entry.key()
                    .mistake("this name needs a * to stand for each column's, as in \"" + entry.key()
                            + "_*\". \"*\" alone replaces the columns.");
        }
        return new Assignment(entry.key(), value, columns, false);
    }

    static List<Assignment> expandAll(
            List<Assignment> written, BindingScope scope, Schema input, Candidates candidates) {
        List<Assignment> all = new ArrayList<>();
        scope.mistakes().requireEach(written, one -> {
            List<String> assigned = Lists.map(all, earlier -> earlier.name().value());
            checkIsNoBareFunction(one, Lists.concat(Column.names(input.columns()), assigned));
            List<List<String>> columns = scope.mistakes()
                    .requireEach(one.across(), name -> columns(name, candidates.of(name, assigned), input));
            return all.addAll(
                    one.across().isEmpty()
                            ? List.of(one)
                            : expand(one, Lists.distinct(Lists.flatMap(columns, found -> found)), scope.expressions()));
        });
        return List.copyOf(all);
    }

    /** dplyr takes the name of a function, as in {@code across(x, mean)}. */
    private static void checkIsNoBareFunction(Assignment one, List<String> columns) {
        String value = one.expression().value();
        if (!one.across().isEmpty()
                && value.matches("(?i)(?!(it|null|true|false)$)[a-z]\\w*")
                && !Sql.hasName(columns, value)) {
            throw one.expression()
                    .mistake("'" + value + "' is no column. To call a function on each column, write " + value
                            + "(it).");
        }
    }

    /** What a name or a pattern stands for, without the columns of the groups. */
    private static List<String> columns(SourceText name, List<String> candidates, Schema input) {
        List<String> found = Lists.map(
                ColumnPattern.expand(name, candidates),
                one -> candidates.stream()
                        .filter(candidate -> Sql.sameName(candidate, one.value()))
                        .findFirst()
                        .orElseGet(() -> input.column(one).name()));
        List<String> ungrouped =
                Lists.filter(found, Column.among(input.groupColumns()).negate());
        if (ungrouped.isEmpty()) {
            throw name.mistake("the rows are grouped by '" + found.get(0)
                    + "', which 'across' leaves out. Name other columns, or 'ungroup' first.");
        }
        return ungrouped;
    }

    private static List<Assignment> expand(Assignment across, List<String> columns, ExpressionBinder expressions) {
        SourceText source = across.expression();
        // Parsing reports any mistake once, rather than for each column.
        // The columns then go into the expression as it was written, before dplyr's functions are rewritten.
        expressions.parse(source);
        Expression value = expressions.reparse(source.value());
        List<String> names = Lists.map(columns, column -> across.name().value().replace("*", column));
        List<Expression> values = Lists.map(columns, column -> withColumn(value, column, source));
        // In "*": {across: [a, b], value: it / a}, b is divided by the a that the rows had.
        List<String> made = Lists.map(names, Sql::fold);
        boolean readsOwnResult = IntStream.range(0, values.size())
                .anyMatch(i -> values.get(i).columns().stream()
                        .anyMatch(read -> made.subList(0, i).contains(Sql.fold(read))));
        return Lists.indexed(
                columns.size(),
                i -> new Assignment(
                        across.name().with(names.get(i)),
                        source.with(expressions.sql(values.get(i))),
                        List.of(),
                        readsOwnResult && i > 0));
    }

    private static Expression withColumn(Expression value, String column, SourceText source) {
        Map<String, String> replacement = Map.of(IT, column);
        if (value.nodes()
                .anyMatch(node -> node.kind().equals("LAMBDA")
                        && reads(node, IT)
                        && !reads(node.renaming(replacement), column))) {
            throw source.mistake("the parameter of a lambda hides the column '" + column + "'. Give it another name.");
        }
        return value.renaming(replacement);
    }

    private static boolean reads(Expression expression, String column) {
        return Sql.hasName(expression.columns(), column);
    }
}
