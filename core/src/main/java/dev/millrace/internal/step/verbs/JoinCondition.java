package dev.millrace.internal.step.verbs;

import static java.util.stream.Collectors.joining;

import dev.millrace.internal.plan.JoinKey;
import dev.millrace.internal.plan.Lineage;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.TimeSql;
import java.util.List;
import java.util.Set;

/** The columns in which rows of two tables must be equal, as SQL for each side. */
record JoinCondition(List<JoinKey.Bound> pairs, boolean nullsMatch, TimeSql times) {
    List<Column> leftColumns() {
        return pairs.stream().map(JoinKey.Bound::left).toList();
    }

    List<Column> rightColumns() {
        return pairs.stream().map(JoinKey.Bound::right).distinct().toList();
    }

    List<String> left() {
        return pairs.stream().map(pair -> pair.leftSql("", times)).toList();
    }

    List<String> right() {
        return pairs.stream().map(pair -> pair.rightSql("", times)).toList();
    }

    /** The condition, for tables named {@code l} and {@code r}. */
    String equal() {
        return pairs.stream()
                .map(pair -> "(" + pair.leftSql("l.", times) + (nullsMatch ? ") IS NOT DISTINCT FROM (" : ") = (")
                        + pair.rightSql("r.", times) + ")")
                .collect(joining(" AND "));
    }

    /** What decides whether a row has a match. */
    Set<Lineage.Mark> marks(Lineage left, Lineage right) {
        return Lineage.indirect(
                Lineage.union(left.of(Column.names(leftColumns())), right.across(Column.names(rightColumns()))));
    }
}
