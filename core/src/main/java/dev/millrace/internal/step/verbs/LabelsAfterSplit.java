package dev.millrace.internal.step.verbs;

import dev.millrace.internal.base.error.SourceText;
import dev.millrace.internal.plan.BoundTable;
import dev.millrace.internal.plan.ExpressionLineage;
import dev.millrace.internal.plan.LabelContext;
import dev.millrace.internal.plan.Lineage;
import dev.millrace.internal.plan.Schema;
import dev.millrace.internal.sql.Column;
import java.util.Collection;

/** Keeps a join or a union from bringing labels that no {@code split} has purged to rows that are split already. */
final class LabelsAfterSplit {
    private LabelsAfterSplit() {}

    /** @param taken the columns of the other table that reach the rows */
    static void refuse(Schema input, BoundTable other, Collection<Column> taken, SourceText with) {
        LabelContext own = input.labelContext();
        LabelContext theirs = other.schema().labelContext();
        if (!own.isSplit() || theirs.isSplit() || theirs.labels().isEmpty()) {
            return;
        }
        Lineage lineage = ExpressionLineage.trace(other);
        boolean arePurged = own.labels().containsAll(theirs.labels());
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
