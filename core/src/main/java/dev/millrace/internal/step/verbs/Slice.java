package dev.millrace.internal.step.verbs;

import dev.millrace.internal.base.yaml.YamlNode;
import dev.millrace.internal.plan.BindingScope;
import dev.millrace.internal.plan.BoundStep;
import dev.millrace.internal.plan.Lineage;
import dev.millrace.internal.plan.Schema;
import dev.millrace.internal.plan.Step;
import dev.millrace.internal.plan.StepWithLineage;
import java.util.Set;

/** Keeps the first rows of each group, or of the table, in the table's order. */
public record Slice(long count) implements Step {
    public static Slice read(YamlNode node) {
        return new Slice(node.count());
    }

    @Override
    public BoundStep bind(BindingScope scope, Schema input) {
        return new StepWithLineage(
                new FirstRowsPerGroup(input, input.groupColumns(), count),
                lineage -> lineage.chosenBy(choice(input, lineage)));
    }

    /** The marks of what decides which rows come first. */
    private static Set<Lineage.Mark> choice(Schema input, Lineage lineage) {
        if (!input.order().fromSource()) {
            return lineage.anything();
        }
        Set<Lineage.Mark> groups = lineage.of(input.groups());
        if (input.order().arranged().isEmpty()) {
            return groups;
        }
        // The sort has noted which source columns its keys read, and the source order settles ties, so no other is
        // used.
        return Lineage.union(groups, Lineage.only(lineage.anything(), mark -> !(mark instanceof Lineage.Read)));
    }
}
