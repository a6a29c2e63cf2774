package dev.millrace.verbs;

import dev.millrace.plan.BoundStep;
import dev.millrace.plan.Scope;
import dev.millrace.plan.Shape;
import dev.millrace.plan.Step;
import dev.millrace.plan.Traced;
import dev.millrace.yaml.Node;

/** Keeps the first rows of each group, or of the table, in the table's order. */
public record Slice(long count) implements Step {
    public static Slice read(Node node) {
        return new Slice(node.count());
    }

    @Override
    public BoundStep bind(Scope scope, Shape input) {
        return new Traced(
                new FirstRows(input, input.groupColumns(), count),
                lineage -> lineage.chosenBy(
                        input.order().arranged().isEmpty() && input.order().fromSource()
                                ? lineage.of(input.groups())
                                : lineage.anything()));
    }
}
