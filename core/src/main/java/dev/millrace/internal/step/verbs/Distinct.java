package dev.millrace.internal.step.verbs;

import dev.millrace.internal.base.error.SourceText;
import dev.millrace.internal.base.yaml.YamlNode;
import dev.millrace.internal.plan.BindingScope;
import dev.millrace.internal.plan.BoundStep;
import dev.millrace.internal.plan.Schema;
import dev.millrace.internal.plan.Step;
import dev.millrace.internal.plan.StepWithLineage;
import dev.millrace.internal.sql.Column;
import java.util.List;

/**
 * Keeps the first row for each value of some columns, or of all, within the groups in force. Nulls are equal.
 *
 * @param names none for all the columns
 */
public record Distinct(List<SourceText> names) implements Step {
    public static Distinct read(YamlNode node) {
        if (node.isList() && node.items().isEmpty()) {
            throw node.mistake("name at least one column, or for all of them write it alone: - distinct");
        }
        return new Distinct(node.isEmpty() ? List.of() : node.texts());
    }

    @Override
    public BoundStep bind(BindingScope scope, Schema input) {
        List<Column> keys = names.isEmpty() ? input.columns() : input.groupColumnsAnd(names, scope.mistakes());
        return new StepWithLineage(
                new FirstRowsPerGroup(input, keys, 1), lineage -> lineage.chosenBy(lineage.of(Column.names(keys))));
    }
}
