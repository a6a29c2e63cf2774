package dev.millrace.internal.step.verbs;

import dev.millrace.internal.base.error.SourceText;
import dev.millrace.internal.plan.BoundTable;
import dev.millrace.internal.plan.ExpressionLineage;
import dev.millrace.internal.plan.LabelContext;
import dev.millrace.internal.plan.LabelLookahead;
import dev.millrace.internal.plan.Lineage;
import dev.millrace.internal.plan.Schema;
import dev.millrace.internal.sql.Column;
import java.util.Collection;
import java.util.function.Predicate;

/** Keeps a join or a union from bringing labels that no {@code split} has purged to rows that are split already. */
final class LabelsAfterSplit {
    private LabelsAfterSplit() {}

    /** A summary over all times may be listed under the split rows, as it is a row of no part. */
    static void refuseInUnion(Schema input, BoundTable other, SourceText with) {
        Schema theirs = other.schema();
        boolean hasTime = Column.names(theirs.columns()).stream().anyMatch(theirs.roles()::isTime);
        if (input.labelContext().isSplit()
                && (hasTime || !ExpressionLineage.trace(other).summarised())) {
            refuse(input, other, theirs.columns(), with, label -> false);
        }
    }

    /** @param taken the columns of the other table that reach the rows */
    static void refuseInJoin(Schema input, BoundTable other, Collection<Column> taken, SourceText with) {
        refuse(
                input,
                other,
                taken,
                with,
                label -> input.labelContext().labels().stream().anyMatch(label::reachesAsFarAs));
    }

    private static void refuse(
            Schema input,
            BoundTable other,
            Collection<Column> taken,
            SourceText with,
            Predicate<LabelLookahead> isPurged) {
        LabelContext theirs = other.schema().labelContext();
        if (!input.labelContext().isSplit()
                || theirs.isSplit()
                || theirs.labels().isEmpty()) {
            return;
        }
        Lineage lineage = ExpressionLineage.trace(other);
        boolean arePurged = theirs.labels().stream().allMatch(isPurged);
        for (Column column : taken) {
            boolean isOfOtherTimes = lineage.of(column.name()).contains(Lineage.Label.OF_ANOTHER_TIME);
            if (isOfOtherTimes || (!arePurged && lineage.hasLabels(column.name()))) {
                String remedy = isOfOtherTimes
                        ? "Make '" + other.name() + "' from rows that are split, with: filter: split = 'train'."
                        : "Put 'split' after this step, or split '" + other.name() + "' too.";
                throw with.mistake(
                        "'" + column.name() + "' of '" + other.name() + "' is made of labels, and comes after 'split',"
                                + " which could not purge the rows that it reaches across. " + remedy);
            }
        }
    }
}
