package dev.millrace.internal.step.verbs;

import dev.millrace.internal.base.error.SourceText;
import dev.millrace.internal.base.yaml.YamlNode;
import dev.millrace.internal.plan.BindingScope;
import dev.millrace.internal.plan.BoundStep;
import dev.millrace.internal.plan.RowWiseStep;
import dev.millrace.internal.plan.Schema;
import dev.millrace.internal.plan.Step;
import dev.millrace.internal.sql.Column;
import java.util.List;

/** Groups the steps that follow. With no columns, it ends the grouping. */
public record GroupBy(List<SourceText> names) implements Step {
    public static GroupBy read(YamlNode node) {
        return new GroupBy(node.texts());
    }

    public static GroupBy readUngroup(YamlNode node) {
        if (!node.isEmpty()) {
            throw node.mistake("'ungroup' takes no value. Write it alone: - ungroup");
        }
        return new GroupBy(List.of());
    }

    @Override
    public BoundStep bind(BindingScope scope, Schema input) {
        List<Column> groups = input.columns(names, scope.mistakes());
        return RowWiseStep.describing(input.withGroups(Column.names(groups)));
    }
}
