package dev.millrace.internal.step.features;

import dev.millrace.internal.base.error.Diagnostics;
import dev.millrace.internal.base.error.SourceText;
import dev.millrace.internal.expr.SortKey;
import dev.millrace.internal.expr.TypedExpression;
import dev.millrace.internal.plan.BindingScope;
import dev.millrace.internal.plan.BoundTable;
import dev.millrace.internal.plan.JoinKey;
import dev.millrace.internal.plan.PlannedTable;
import dev.millrace.internal.plan.PlanningContext;
import dev.millrace.internal.plan.Schema;
import dev.millrace.internal.plan.time.EventTimeRange;
import dev.millrace.internal.plan.time.EventVisibility;
import dev.millrace.internal.plan.time.TimeColumn;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.Sql;
import dev.millrace.internal.sql.SqlType;
import dev.millrace.internal.sql.TimeSql;
import java.util.List;
import java.util.Optional;

/**
 * A table that features read.
 *
 * @param ties the table's {@code order}, then the order of its rows. A feature that depends on them must {@linkplain BindingScope#useOrderOf say so}
 */
record EventTable(BoundTable table, EventVisibility visibility, List<SortKey> ties) implements FeatureSource {
    /** When an event became known: its {@code known_at}, or with none, its time. */
    private static final Column KNOWN = new Column(Sql.RESERVED + "known", SqlType.BIGINT);

    static EventTable of(SourceText name, BindingScope scope) {
        BoundTable table = scope.tableInAnyOrder(name);
        Schema schema = table.schema();
        TimeColumn timeColumn = TimeColumn.of(schema, "the table '" + table.name() + "'", name.place(), scope.times());
        return new EventTable(table, EventVisibility.of(timeColumn), schema.eventTieBreakers());
    }

    /** The same events, each visible from its own time however late it became known. */
    EventTable withHindsight() {
        return new EventTable(table, EventVisibility.afterOwnTime(timeColumn()), ties);
    }

    @Override
    public String name() {
        return table.name();
    }

    @Override
    public List<Column> columns() {
        return table.schema().columns();
    }

    @Override
    public List<Key> keys(Optional<List<JoinKey>> by, Diagnostics mistakes) {
        return mistakes.requireEach(
                by.map(pairs -> JoinKey.expand(pairs, table.schema(), mistakes))
                        .orElseGet(() -> JoinKey.of(table.schema().roles().key().orElse(List.of()))),
                pair -> new Key(pair, table.column(pair.right())));
    }

    @Override
    public List<EventTable> tables() {
        return List.of(this);
    }

    @Override
    public PlannedTable rows(PlanningContext planning, long end) {
        return planning.table(table);
    }

    @Override
    public EventVisibility expiry() {
        return EventVisibility.onTime(timeColumn());
    }

    TableWatermark watermark(PlanningContext planning) {
        return TableWatermark.of(planning, table, timeColumn(), Long.MAX_VALUE);
    }

    /** The watermark of a table with {@code known_at}, in terms of when its events became known. */
    TableWatermark arrivalWatermark(PlanningContext planning) {
        return table.schema().roles().until().isPresent()
                ? watermark(planning)
                : TableWatermark.ofLast(arrivals(planning), name(), Long.MAX_VALUE);
    }

    /** The range of the {@code known_at} times of the events, and the longest delay that they cause. */
    EventTimeRange arrivals(PlanningContext planning) {
        TimeSql times = timeColumn().times();
        SourceText role = table.schema().roles().knownAt().orElseThrow();
        Column knownAt = table.column(role);
        String known = "coalesce(" + times.toNanos(knownAt.sql(), knownAt.type()) + ", "
                + timeColumn().nanos() + ")";
        String delay = "greatest(0, " + visibility.inclusive() + " - " + expiry().inclusive() + ")";
        Schema schema = table.schema().plus(List.of(KNOWN));
        PlannedTable events = planning.table(table).select(schema, List.of("*", KNOWN.as(known)));
        TypedExpression late = new TypedExpression(role, delay, SqlType.BIGINT, visibility.reads(), List.of(delay));
        TimeColumn arrival = TimeColumn.ofNanos(role, KNOWN, schema, times).delayedBy(Optional.of(late));
        return new EventTimeRange(planning.within("arrivals of " + name()), arrival, events, "'" + name() + "'");
    }
}
