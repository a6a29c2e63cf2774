package dev.millrace.internal.step.verbs;

import dev.millrace.error.MillraceException;
import dev.millrace.internal.base.yaml.YamlFields;
import dev.millrace.internal.base.yaml.YamlNode;
import dev.millrace.internal.expr.SortKey;
import dev.millrace.internal.plan.BindingScope;
import dev.millrace.internal.plan.BoundStep;
import dev.millrace.internal.plan.Lineage;
import dev.millrace.internal.plan.Schema;
import dev.millrace.internal.plan.Step;
import dev.millrace.internal.plan.StepWithLineage;
import dev.millrace.internal.sql.SqlType;
import dev.millrace.result.SourceLocation;
import java.util.List;
import java.util.Set;

/**
 * Keeps the first rows of each group, or of the table, in the table's order.
 *
 * @param keepsTies whether rows that equal the last of those, in the keys of the last {@code arrange}, are kept too
 */
public record Slice(long count, boolean keepsTies, SourceLocation place) implements Step {
    public static Slice read(YamlNode node) {
        if (!node.isMap()) {
            return new Slice(node.count(), false, node.place());
        }
        YamlFields fields = node.fields(List.of("n", "ties"));
        boolean keepsTies = fields.optional("ties", YamlNode::flag).orElse(false);
        return new Slice(fields.required("n", YamlNode::count), keepsTies, node.place());
    }

    @Override
    public BoundStep bind(BindingScope scope, Schema input) {
        List<SortKey> tiedBy = keepsTies ? input.order().latestKeys() : List.of();
        if (keepsTies && tiedBy.isEmpty()) {
            throw MillraceException.mistake(
                    place, "'ties' needs keys to compare. Put 'arrange' just before this step.");
        }
        return new StepWithLineage(
                new FirstRowsPerGroup(input, input.groupColumns(), count, tiedBy),
                lineage -> lineage.chosenBy(choice(input, lineage)));
    }

    /** The marks of what decides which rows come first. */
    private static Set<Lineage.Mark> choice(Schema input, Lineage lineage) {
        // Bytes stand for keys of another table, which may have been arranged by anything.
        if (!input.order().hasOrigin()
                || input.order().ties().stream().anyMatch(tie -> tie.type().equals(SqlType.BLOB))) {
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
