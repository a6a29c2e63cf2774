package dev.millrace.internal.step.features;

import dev.millrace.error.MillraceException;
import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.plan.Aggregation;
import dev.millrace.internal.plan.AuditCutOffContext;
import dev.millrace.internal.plan.BoundStep;
import dev.millrace.internal.plan.BoundTable;
import dev.millrace.internal.plan.JoinKey;
import dev.millrace.internal.plan.Lineage;
import dev.millrace.internal.plan.Part;
import dev.millrace.internal.plan.PlannedTable;
import dev.millrace.internal.plan.PlanningContext;
import dev.millrace.internal.plan.RowOrder;
import dev.millrace.internal.plan.RowWiseStep;
import dev.millrace.internal.plan.Schema;
import dev.millrace.internal.plan.time.EventTimeRange;
import dev.millrace.internal.plan.time.EventVisibility;
import dev.millrace.internal.plan.time.Interval;
import dev.millrace.internal.plan.time.PeriodMultiples;
import dev.millrace.internal.plan.time.TimeColumn;
import dev.millrace.internal.plan.time.TimeExtent;
import dev.millrace.internal.plan.time.TimeIndexedParts;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.Query;
import dev.millrace.internal.sql.TimeSql;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * A {@code grid} step that has been bound to its input.
 *
 * @param unordered the schema of the rows, before they are given their order
 * @param keys the key columns of the events
 * @param pairs how those match the columns of {@code keyTable}
 */
record BoundGrid(
        GridStep grid,
        Schema unordered,
        EventVisibility visibility,
        List<Column> keys,
        Optional<BoundTable> keyTable,
        List<JoinKey.Bound> pairs)
        implements BoundStep {
    @Override
    public Schema schema() {
        return ordering().schema();
    }

    private RowWiseStep ordering() {
        return RowOrder.byCopiesOf(unordered.columns()).of(unordered);
    }

    @Override
    public boolean readsOrder() {
        return false;
    }

    @Override
    public PlannedTable plan(PlanningContext planning, PlannedTable events) {
        keyTable.ifPresent(planning::prefetch);
        TableWatermark end = watermark(planning, () -> events);
        if (grid.from().isEmpty()) {
            range(planning, events).checkFirst();
        }
        Filled filled = fill(planning, events, end.nanos());
        if (filled.rows().rows() == 0) {
            checkStartsInTime(planning, events, filled, end);
        }
        return ordering().plan(filled.rows());
    }

    /** Fills the grid up to the cut-off, since the events are complete that far even if the last of them is earlier. */
    @Override
    public PlannedTable replan(PlanningContext planning, PlannedTable events, AuditCutOffContext asOf) {
        long until =
                Math.min(asOf.time(), watermark(asOf.whole(), asOf.wholeInput()).nanos());
        return ordering().plan(fill(planning, events, until).rows());
    }

    @Override
    public List<String> reads() {
        return keyTable.map(BoundTable::name).stream().toList();
    }

    @Override
    public Lineage trace(Lineage input, Function<BoundTable, Lineage> tables) {
        List<String> names = Column.names(unordered.columns());
        Lineage lineage = input.leaving(unordered.columns(), Set.of());
        for (JoinKey.Bound pair : pairs) {
            Lineage ofKeys = tables.apply(keyTable.orElseThrow());
            lineage = lineage.with(
                    pair.left().name(), ofKeys.across(List.of(pair.right().name())));
        }
        return lineage.chosenBy(lineage.of(names)).using(input.of(names));
    }

    private TimeColumn timeColumn() {
        return visibility.timeColumn();
    }

    private EventTimeRange range(PlanningContext planning, PlannedTable events) {
        return new EventTimeRange(planning.within("start"), timeColumn(), events, "'" + planning.tableName() + "'");
    }

    private TableWatermark watermark(PlanningContext planning, Supplier<PlannedTable> events) {
        long needed = within(Long.MAX_VALUE).last();
        return TableWatermark.of(planning.within("end"), timeColumn(), events, planning.tableName(), needed);
    }

    /** @param firstTime finds the first time at which any key may have a row */
    private record Filled(PlannedTable rows, Supplier<OptionalLong> firstTime) {}

    private Filled fill(PlanningContext planning, PlannedTable events, long until) {
        Optional<Interval> span =
                startsAfterFirstEvent() ? range(planning, events).span() : Optional.empty();
        List<TimeExtent> bounds = timeColumn().indexEvents(planning, events, "this table", unused -> false);
        TimeIndexedParts indexed = new TimeIndexedParts(events.parts(), bounds);
        GridPlanner planner =
                new GridPlanner(grid.every(), unordered, List.of("make_timestamptz(i.micros)"), indexed::estimate);
        if (span.isPresent()) {
            long first = span.get().start() + 1;
            PlannedTable filled = planner.fillFrom(planning, first, within(until));
            return new Filled(filled, () -> OptionalLong.of(first));
        }
        PlannedTable firstTimes = firstTimes(planning, events, bounds, until);
        return new Filled(planner.fill(planning, firstTimes, within(until)), () -> least(planning, firstTimes));
    }

    private static OptionalLong least(PlanningContext planning, PlannedTable firstTimes) {
        return TimeExtent.of(planning.within("keys"), firstTimes.parts()).stream()
                .filter(extent -> extent.rows() > 0)
                .mapToLong(TimeExtent::first)
                .min();
    }

    /** With no key, and events that are on time, only the very first event matters. */
    private boolean startsAfterFirstEvent() {
        return keys.isEmpty() && visibility.isOnTime();
    }

    /** Each key, with the first time at which it may have a row. */
    private PlannedTable firstTimes(
            PlanningContext planning, PlannedTable events, List<TimeExtent> bounds, long until) {
        // A key that first appears after the end has no row, so later parts are not read.
        long end = within(until).end();
        List<Part> parts = TimeExtent.partsWhere(events.parts(), bounds, extent -> extent.first() < end);
        PlannedTable early = new PlannedTable(events.schema(), parts, events.layout());
        if (keyTable.isEmpty()) {
            return GridPlanner.firstTimes(planning, early, keys, visibility.exclusive());
        }
        PlannedTable keyed = early.where(Column.noneNull(keys));
        return everyKey(
                planning, keyTable.get(), GridPlanner.firstTimes(planning, keyed, List.of(), visibility.exclusive()));
    }

    /** Fails if a grid has no rows because it would start after its table ends. */
    private void checkStartsInTime(PlanningContext planning, PlannedTable events, Filled filled, TableWatermark end) {
        Optional<Interval> span = range(planning, events).span();
        if (span.isEmpty()) {
            return;
        }
        long first = filled.firstTime().get().orElse(span.get().start() + 1);
        TimeSql times = timeColumn().times();
        PeriodMultiples multiples = grid.every().multiples();
        long start = multiples.at(
                multiples.firstFrom(Math.max(first, within(end.nanos()).start()), times.zone()), times.zone());
        if (start > end.nanos()) {
            throw MillraceException.failure(
                    grid.place(),
                    "the grid would have no rows: it starts at " + times.describe(start) + ", but "
                            + end.describe(times)
                            + ". If no event is missing up to a later instant, give the table that 'until'."
                            + " Otherwise use an earlier 'from' or a shorter 'every'.");
        }
    }

    private Interval within(long until) {
        TimeSql times = timeColumn().times();
        long from = grid.from().map(moment -> moment.nanos(times)).orElse(Long.MIN_VALUE);
        long to = grid.to().map(moment -> moment.nanos(times)).orElse(Long.MAX_VALUE);
        return new Interval(from, Math.min(TimeSql.plus(until, 1), to));
    }

    private PlannedTable everyKey(PlanningContext planning, BoundTable table, PlannedTable first) {
        List<Column> outputKeys = Lists.map(pairs, GridStep::keyOf);
        Schema ofKeys = Schema.of(outputKeys);
        List<String> items =
                Lists.map(pairs, pair -> pair.left().as(pair.right().sql()));
        String hasKey = Column.noneNull(Lists.map(pairs, JoinKey.Bound::right));
        PlannedTable all = planning.table(table).where(hasKey).select(ofKeys, items);
        Query start = Part.join(first.parts()).query();
        return new Aggregation(outputKeys, List.of())
                .plan(planning, "keys of " + table.name(), all)
                .map(
                        ofKeys.plus(List.of(TimeExtent.TIME)),
                        rows -> Query.of("SELECT * FROM ({}) CROSS JOIN ({})", rows, start));
    }
}
