package dev.millrace.internal.step.verbs;

import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.base.error.SourceText;
import dev.millrace.internal.base.yaml.YamlFields;
import dev.millrace.internal.base.yaml.YamlNode;
import dev.millrace.internal.plan.BindingScope;
import dev.millrace.internal.plan.BoundStep;
import dev.millrace.internal.plan.BoundTable;
import dev.millrace.internal.plan.JoinKey;
import dev.millrace.internal.plan.Lineage;
import dev.millrace.internal.plan.Schema;
import dev.millrace.internal.plan.Step;
import dev.millrace.internal.plan.StepWithLineage;
import dev.millrace.internal.sql.Column;
import java.util.List;
import java.util.Optional;

/**
 * Combines the rows with those of another table that has the same columns, in any order. Nulls are equal.
 *
 * @param fills whether a column that only one table has is taken too, with nulls for the other's rows
 */
public record SetOperation(Kind kind, SourceText with, boolean fills) implements Step {
    public enum Kind {
        UNION_ALL,
        UNION,
        INTERSECT,
        SETDIFF;

        public SetOperation read(YamlNode node) {
            if (this != UNION_ALL || !node.isMap()) {
                return new SetOperation(this, node.text(), false);
            }
            YamlFields fields = node.fields(List.of("with", "fill"));
            return new SetOperation(
                    this,
                    fields.required("with", YamlNode::text),
                    fields.essential("fill", YamlNode::flag).orElse(false));
        }
    }

    @Override
    public BoundStep bind(BindingScope scope, Schema input) {
        BoundTable other = kind == Kind.UNION ? scope.table(with) : scope.tableInAnyOrder(with);
        if (!fills) {
            checkHasAll(input, other.schema(), "'" + other.name() + "' lacks");
            checkHasAll(other.schema(), input, "only '" + other.name() + "' has");
        }
        List<Column> shared =
                Lists.filter(input.columns(), column -> other.schema().has(column.name()));
        JoinCondition columns = new JoinCondition(
                scope.mistakes().requireEach(shared, column -> pair(column, other)), true, scope.times());
        BoundStep combine = switch (kind) {
            case UNION_ALL, UNION -> {
                LabelsAfterSplit.refuseInUnion(input, other, with);
                yield UnionAll.of(input, other, columns);
            }
            case INTERSECT, SETDIFF -> new SemiJoin(input, other, columns, Optional.empty(), kind == Kind.INTERSECT);
        };
        if (kind == Kind.UNION_ALL) {
            return combine;
        }
        StepSequence sequence = new StepSequence(input);
        sequence.add(combine);
        sequence.add(new FirstRowsPerGroup(combine.schema(), combine.schema().columns(), 1));
        return new StepWithLineage(sequence, combine.reads(), (rows, tables) -> {
            Lineage combined = combine.trace(rows, tables);
            return combined.chosenBy(combined.anything());
        });
    }

    private void checkHasAll(Schema some, Schema others, String fault) {
        List<String> missing = Lists.filter(Column.names(some.columns()), name -> !others.has(name));
        if (!missing.isEmpty()) {
            throw with.mistake("both tables must have the same columns, but " + fault + " '"
                    + String.join("', '", missing) + "'. Make them agree with 'select', 'rename' or 'mutate'"
                    + (kind == Kind.UNION_ALL ? ", or for nulls write {with: " + with + ", fill: true}." : "."));
        }
    }

    private JoinKey.Bound pair(Column column, BoundTable other) {
        return JoinKey.bind(column, other.column(with.with(column.name())), other.name(), with.place());
    }
}
