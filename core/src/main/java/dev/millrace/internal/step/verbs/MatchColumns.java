package dev.millrace.internal.step.verbs;

import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.plan.Lineage;
import dev.millrace.internal.plan.PlannedTable;
import dev.millrace.internal.plan.RowWiseStep;
import dev.millrace.internal.plan.Schema;
import dev.millrace.internal.sql.Column;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The columns of each table that decide which rows of a join match: its keys, and those that its {@code on} reads. */
record MatchColumns(List<Column> left, List<Column> right) {
    static MatchColumns of(JoinCondition keys, Optional<PredicateJoin> on) {
        return on.map(PredicateJoin::predicate)
                .map(predicate -> new MatchColumns(
                        Lists.union(keys.leftColumns(), predicate.left().reads()),
                        Lists.union(keys.rightColumns(), predicate.right().reads())))
                .orElseGet(() -> new MatchColumns(keys.leftColumns(), keys.rightColumns()));
    }

    /** What decides whether a row has a match. */
    Set<Lineage.Mark> marks(Lineage ofLeft, Lineage ofRight) {
        return Lineage.indirect(Lineage.union(ofLeft.of(Column.names(left)), ofRight.across(Column.names(right))));
    }

    /** Whether the lineage of these columns is that of their values, which the privacy rules ask for. */
    boolean tracesValues(Lineage ofLeft, Lineage ofRight) {
        return ofLeft.tracesValues(Column.names(left)) || ofRight.tracesValues(Column.names(right));
    }

    /** The other table, with only these columns and some more. */
    PlannedTable planRight(PlannedTable other, List<Column> more) {
        List<Column> read = Lists.union(right, more);
        // A query must have a column, even if only its rows are counted.
        List<Column> kept = read.isEmpty() ? other.schema().columns().subList(0, 1) : read;
        return RowWiseStep.keeping(Schema.of(kept)).plan(other);
    }
}
