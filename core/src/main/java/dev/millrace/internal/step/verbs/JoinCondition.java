package dev.millrace.internal.step.verbs;

import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.plan.JoinKey;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.TimeSql;
import java.util.List;
import java.util.Optional;

/** The columns in which rows of two tables must be equal, as SQL for each side. */
record JoinCondition(List<JoinKey.Bound> pairs, boolean nullsMatch, TimeSql times) {
    List<Column> leftColumns() {
        return Lists.map(pairs, JoinKey.Bound::left);
    }

    List<Column> rightColumns() {
        return Lists.distinct(Lists.map(pairs, JoinKey.Bound::right));
    }

    /** The pair that has a column of the left table, if any. */
    Optional<JoinKey.Bound> pairOf(Column left) {
        return pairs.stream().filter(pair -> pair.left().isNamed(left.name())).findFirst();
    }

    List<String> left() {
        return Lists.map(pairs, pair -> pair.leftSql("", times));
    }

    List<String> right() {
        return Lists.map(pairs, pair -> pair.rightSql("", times));
    }

    /** The condition, for tables named {@code l} and {@code r}. */
    String equal() {
        String equals = nullsMatch ? ") IS NOT DISTINCT FROM (" : ") = (";
        return pairs.isEmpty()
                ? "true"
                : Lists.join(
                        pairs,
                        " AND ",
                        pair -> "(" + pair.leftSql("l.", times) + equals + pair.rightSql("r.", times) + ")");
    }
}
