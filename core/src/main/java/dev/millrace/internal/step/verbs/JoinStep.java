package dev.millrace.internal.step.verbs;

import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.base.error.SourceText;
import dev.millrace.internal.base.text.NameSuggestions;
import dev.millrace.internal.base.yaml.YamlFields;
import dev.millrace.internal.base.yaml.YamlNode;
import dev.millrace.internal.plan.BindingScope;
import dev.millrace.internal.plan.BoundStep;
import dev.millrace.internal.plan.BoundTable;
import dev.millrace.internal.plan.JoinDistribution;
import dev.millrace.internal.plan.JoinKey;
import dev.millrace.internal.plan.Schema;
import dev.millrace.internal.plan.Step;
import dev.millrace.internal.sql.Column;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Joins the rows to those of another table with equal keys. Null keys match nothing.
 *
 * @param suffix added to the name of a clashing column, in place of the other table's name, which for a Java program
 *     changes with each request
 * @param by the keys; by default this table's {@code key}, or none if there is {@code on}
 * @param on a further condition, over the columns of both tables as the join names them
 * @param maxRows see {@link JoinSizeCheck} and {@link JoinPairLimit}
 */
public record JoinStep(
        SourceText with,
        Optional<String> suffix,
        Optional<List<JoinKey>> by,
        Optional<SourceText> on,
        How how,
        Optional<Long> maxRows)
        implements Step {
    public enum How {
        LEFT,
        INNER,
        RIGHT,
        FULL,
        SEMI,
        ANTI,
        CROSS;

        boolean onlyFilters() {
            return this == SEMI || this == ANTI;
        }

        boolean keepsUnmatchedLeft() {
            return this == LEFT || this == FULL;
        }

        boolean keepsUnmatchedRight() {
            return this == RIGHT || this == FULL;
        }

        String sql() {
            return this == CROSS ? INNER.name() : name();
        }

        String word() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    public static JoinStep read(YamlNode node) {
        YamlFields fields = node.fields(List.of("with", "by", "on", "how", "max_rows"));
        How how = fields.optional("how", JoinStep::readHow).orElse(How.LEFT);
        Optional<List<JoinKey>> by = fields.essential("by", value -> JoinKey.readAll(unlessCross(how, "by", value)));
        Optional<Long> maxRows = fields.optional("max_rows", value -> {
            if (how.onlyFilters()) {
                throw value.mistake("'how: " + how.word() + "' never multiplies rows. Remove 'max_rows'.");
            }
            return value.count();
        });
        return new JoinStep(
                fields.required("with", YamlNode::text),
                fields.required("with", table -> table.given(String.class)),
                by,
                fields.essential("on", value -> readOn(unlessCross(how, "on", value))),
                how,
                maxRows);
    }

    private static SourceText readOn(YamlNode node) {
        if (node.isList() || node.isMap()) {
            throw node.mistake(
                    "'on' is one condition, as in 'on: x >= low and x < high'. Columns that must be equal go in 'by'.");
        }
        return node.sql();
    }

    private static YamlNode unlessCross(How how, String key, YamlNode value) {
        if (how == How.CROSS) {
            throw value.mistake(
                    "'how: cross' pairs every row with every row. Remove '" + key + "', or use 'how: inner'.");
        }
        return value;
    }

    long limit() {
        return maxRows.orElse(JoinDistribution.DEFAULT_MAX_ROWS);
    }

    private static How readHow(YamlNode node) {
        SourceText how = node.text();
        List<String> words = Stream.of(How.values()).map(How::word).toList();
        if (!words.contains(how.value())) {
            String meant = how.value().equals("outer") ? "full" : how.value();
            throw how.mistake("unknown kind of join '" + how + "'. " + NameSuggestions.hint(meant, words));
        }
        return How.values()[words.indexOf(how.value())];
    }

    @Override
    public Step expanded(BindingScope scope, Schema input) {
        return new JoinStep(
                with, suffix, by.map(pairs -> JoinKey.expand(pairs, input, scope.mistakes())), on, how, maxRows);
    }

    @Override
    public BoundStep bind(BindingScope scope, Schema input) {
        BoundTable other = scope.tableInAnyOrder(with);
        List<JoinKey.Bound> bound = scope.mistakes().requireEach(keys(input, other), pair -> pair.bind(input, other));
        JoinCondition keys = new JoinCondition(bound, false, scope.times());
        Optional<PredicateJoin> further = on.map(condition -> {
            Map<Column, Column> added = BoundJoin.addedColumns(this, input, other, keys);
            JoinPredicate predicate =
                    new JoinPredicateBinder(scope.expressions(), condition, input.columns(), added).bind(with);
            return PredicateJoin.of(this, keys, predicate);
        });
        return how.onlyFilters()
                ? new SemiJoin(input, other, keys, further, how == How.SEMI)
                : BoundJoin.of(this, input, other, keys, further);
    }

    private List<JoinKey> keys(Schema input, BoundTable other) {
        if (how == How.CROSS) {
            return List.of();
        }
        List<SourceText> key = input.roles().key().orElse(List.of());
        if (by.isEmpty()
                && on.isPresent()
                && key.stream().anyMatch(name -> other.schema().has(name.value()))) {
            throw on.get()
                    .mistake("'" + other.name()
                            + "' has a column of this table's key, so say whether keys must be equal too: add 'by: ["
                            + Lists.join(key, ", ", SourceText::value) + "]', or 'by: []' to match by 'on' alone.");
        }
        List<JoinKey> keys = by.orElseGet(() -> on.isEmpty() ? JoinKey.of(key) : List.of());
        if (keys.isEmpty() && on.isEmpty()) {
            throw with.mistake("the join needs 'by', with the columns that must be equal, or 'on', with a condition."
                    + " To pair every row with every row, write 'how: cross'.");
        }
        return keys;
    }
}
