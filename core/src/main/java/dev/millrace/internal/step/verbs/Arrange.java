package dev.millrace.internal.step.verbs;

import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.base.error.Diagnostics;
import dev.millrace.internal.base.error.SourceText;
import dev.millrace.internal.base.yaml.YamlNode;
import dev.millrace.internal.expr.Expression;
import dev.millrace.internal.expr.SortKey;
import dev.millrace.internal.expr.TypedExpression;
import dev.millrace.internal.plan.BindingScope;
import dev.millrace.internal.plan.BoundStep;
import dev.millrace.internal.plan.ColumnPattern;
import dev.millrace.internal.plan.RowWiseStep;
import dev.millrace.internal.plan.Schema;
import dev.millrace.internal.plan.Step;
import dev.millrace.internal.plan.StepWithLineage;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Orders the rows by columns or expressions, nulls last, with ties in the order that they had.
 *
 * <p>It only notes the keys in hidden columns. The sort happens once, where the rows are written or shown.
 */
public record Arrange(List<SourceText> keys) implements Step {
    private static final String KEY = Sql.RESERVED + "sort_";
    private static final Pattern DIRECTION = Pattern.compile("(?is)(.+?)(?:\\s+(asc|desc))?");

    public static Arrange read(YamlNode node) {
        return new Arrange(node.mistakes().requireEach(node.oneOrMany(), YamlNode::sql));
    }

    @Override
    public boolean keepsCounts() {
        return true;
    }

    @Override
    public Step expanded(BindingScope scope, Schema input) {
        List<List<SourceText>> byKey = scope.mistakes().attemptEach(keys, key -> expand(scope, key, input));
        return new Arrange(Lists.flatMap(byKey, found -> found));
    }

    /** A {@code *} may also multiply, so a key is a pattern only if it is not an expression over the columns. */
    private static List<SourceText> expand(BindingScope scope, SourceText key, Schema input) {
        Matcher parts = DIRECTION.matcher(key.value());
        if (!parts.matches()) {
            return List.of(key);
        }
        SourceText pattern = key.with(parts.group(1));
        List<String> columns = Column.names(input.columns());
        if (!ColumnPattern.isPattern(pattern, columns)) {
            return List.of(key);
        }
        boolean lacksOperand =
                pattern.value().startsWith("*") || pattern.value().endsWith("*");
        if (!lacksOperand
                && (ColumnPattern.matches(pattern, columns).isEmpty() || isExpression(scope, pattern, input))) {
            return List.of(key);
        }
        String direction = key.value().substring(parts.end(1));
        return Lists.map(ColumnPattern.expand(pattern, columns), name -> key.with(Sql.name(name.value()) + direction));
    }

    private static boolean isExpression(BindingScope scope, SourceText text, Schema input) {
        return new Diagnostics()
                .attempt(() -> scope.expressions().parse(text))
                .filter(parsed -> parsed.columns().stream().allMatch(input::has))
                .isPresent();
    }

    @Override
    public BoundStep bind(BindingScope scope, Schema input) {
        StepSequence sequence = new StepSequence(input);
        int earlier = input.order().arranged().size();
        List<SortKey> arranged = new ArrayList<>();
        List<String> read = new ArrayList<>();
        for (SourceText key : keys) {
            String name = KEY + (earlier + arranged.size());
            scope.mistakes().check(() -> arranged.add(addKey(scope, sequence, key, name, read)));
        }
        Schema output = input.withOrder(input.order().rearranged(arranged));
        sequence.add(RowWiseStep.keeping(output));
        return new StepWithLineage(sequence, lineage -> lineage.using(lineage.of(read)));
    }

    /** @param read gains the columns that the key reads */
    private static SortKey addKey(
            BindingScope scope, StepSequence sequence, SourceText key, String name, List<String> read) {
        Matcher parts = DIRECTION.matcher(key.value());
        if (key.value().matches("(?is).*\\snulls\\s+(first|last)")) {
            throw key.mistake("nulls always come last. To put them first, sort by 'x is not null' before x.");
        }
        if (!parts.matches()) {
            throw key.mistake("name a column to sort by.");
        }
        // A column's name needs no quotes here, whatever is in it.
        Optional<Column> column = Column.find(sequence.schema().columns(), parts.group(1));
        SourceText sql = key.with(column.map(Column::sql).orElse(parts.group(1)));
        AggregateHoisting hoisting = new AggregateHoisting(scope, sequence);
        Expression written = hoisting.parse(sql);
        read.addAll(written.columns());
        Expression rowWise = hoisting.hoist(written, sql);
        TypedExpression value =
                scope.expressions().bind(rowWise, key, sequence.schema().columns());
        if (value.reads().isEmpty()) {
            throw key.mistake("'" + key + "' is the same for every row. Name a column to sort by.");
        }
        sequence.assign(Map.of(name, value));
        return new SortKey(new Column(name, value.type()), "desc".equalsIgnoreCase(parts.group(2)));
    }
}
