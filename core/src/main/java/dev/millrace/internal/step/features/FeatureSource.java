package dev.millrace.internal.step.features;

import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.base.error.Diagnostics;
import dev.millrace.internal.expr.SortKey;
import dev.millrace.internal.plan.JoinKey;
import dev.millrace.internal.plan.PlannedTable;
import dev.millrace.internal.plan.PlanningContext;
import dev.millrace.internal.plan.time.EventVisibility;
import dev.millrace.internal.plan.time.TimeColumn;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.Sql;
import java.util.List;
import java.util.Optional;

/** What a feature reads: a table, or the series of another feature. */
sealed interface FeatureSource permits EventTable, FeatureSeries {
    /**
     * A key of a feature.
     *
     * @param names the column of the query rows, and the name by which the user knows that of the events
     */
    record Key(JoinKey names, Column column) {
        Key renamed(String name) {
            return new Key(names, new Column(name, column.type()));
        }

        /** A value that is equal for keys that mean the same, wherever they were written. */
        static Object identity(List<Key> keys) {
            return Lists.map(keys, key -> List.of(Sql.fold(key.names().left().value()), key.column()));
        }
    }

    String name();

    /** The columns that a feature's expressions may read. */
    List<Column> columns();

    /** The keys of a feature with this {@code by}, or with none. */
    List<Key> keys(Optional<List<JoinKey>> by, Diagnostics mistakes);

    EventVisibility visibility();

    /** The instants from which a window's length is counted: when each event would be visible if none were late. */
    EventVisibility expiry();

    default TimeColumn timeColumn() {
        return visibility().timeColumn();
    }

    /** The sort keys that order events of equal time. */
    List<SortKey> ties();

    /** The tables that the events come from, directly or through other features. */
    List<EventTable> tables();

    /** Rows that hold at least the events that are visible by {@code end}. */
    PlannedTable rows(PlanningContext planning, long end);
}
