package dev.millrace.internal.step.features;

import dev.millrace.error.MillraceException;
import dev.millrace.internal.plan.Aggregation;
import dev.millrace.internal.plan.AsOfContext;
import dev.millrace.internal.plan.BoundStep;
import dev.millrace.internal.plan.BoundTable;
import dev.millrace.internal.plan.JoinKey;
import dev.millrace.internal.plan.Lineage;
import dev.millrace.internal.plan.Part;
import dev.millrace.internal.plan.PlannedTable;
import dev.millrace.internal.plan.PlanningContext;
import dev.millrace.internal.plan.RowOrder;
import dev.millrace.internal.plan.Schema;
import dev.millrace.internal.plan.time.EventRange;
import dev.millrace.internal.plan.time.EventVisibility;
import dev.millrace.internal.plan.time.Interval;
import dev.millrace.internal.plan.time.PeriodMultiples;
import dev.millrace.internal.plan.time.TimeColumn;
import dev.millrace.internal.plan.time.TimeExtent;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.Query;
import dev.millrace.internal.sql.TimeSql;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * A {@code grid} that has been checked.
 *
 * @param keys the columns of the events
 * @param pairs how those match the columns of {@code keyTable}
 */
record BoundGrid(
        GridStep grid,
        Schema schema,
        EventVisibility visibility,
        List<Column> keys,
        Optional<BoundTable> keyTable,
        List<JoinKey.Bound> pairs)
        implements BoundStep {
    private static final String NAME = "this table";

    @Override
    public PlannedTable plan(PlanningContext planning, PlannedTable events) {
        keyTable.ifPresent(planning::expect);
        Completeness end = completeness(planning, () -> events);
        if (grid.from().isEmpty()) {
            range(planning, events).checkFirst();
        }
        PlannedTable firsts = firsts(planning, events, end.nanos());
        PlannedTable filled = fill(planning, firsts, end.nanos());
        if (filled.rows() == 0) {
            checkStartsInTime(planning, events, firsts, end);
        }
        return filled;
    }

    /** The events were complete up to the cut-off, even if the last of them came earlier. */
    @Override
    public PlannedTable replan(PlanningContext planning, PlannedTable events, AsOfContext rewind) {
        long until = Math.min(
                rewind.time(), completeness(rewind.whole(), rewind.wholeInput()).nanos());
        return fill(planning, firsts(planning, events, until), until);
    }

    @Override
    public List<String> reads() {
        return keyTable.map(BoundTable::name).stream().toList();
    }

    @Override
    public Lineage trace(Lineage input, Function<BoundTable, Lineage> tables) {
        List<String> names = Column.names(schema.columns());
        Lineage lineage = input.leaving(schema.columns(), Set.of());
        for (JoinKey.Bound pair : pairs) {
            lineage = lineage.with(
                    pair.left().name(),
                    tables.apply(keyTable.orElseThrow())
                            .across(List.of(pair.right().name())));
        }
        return lineage.chosenBy(lineage.of(names)).using(input.of(names));
    }

    private TimeColumn clock() {
        return visibility.clock();
    }

    private EventRange range(PlanningContext planning, PlannedTable events) {
        return new EventRange(planning.within("start"), clock(), events, "'" + planning.tableName() + "'");
    }

    private Completeness completeness(PlanningContext planning, Supplier<PlannedTable> events) {
        return Completeness.of(
                planning.within("end"),
                clock(),
                events,
                planning.tableName(),
                within(Long.MAX_VALUE).last());
    }

    private PlannedTable fill(PlanningContext planning, PlannedTable firsts, long until) {
        return new GridPlan(grid.every(), schema, List.of("make_timestamptz(i.micros)"))
                .fill(planning, firsts, within(until));
    }

    /** Each key, with the first time at which it may have a row. */
    private PlannedTable firsts(PlanningContext planning, PlannedTable events, long until) {
        // With no key, only the very first event matters.
        long end = keys.isEmpty() && visibility.isOnTime()
                ? range(planning, events).span().map(span -> span.start() + 1).orElse(Long.MIN_VALUE)
                : within(until).end();
        PlannedTable early = before(end, planning, events);
        if (keyTable.isEmpty()) {
            return GridPlan.firsts(planning, early, keys, visibility.exclusive());
        }
        PlannedTable keyed = early.map(early.schema(), rows -> rows.where(Column.noneNull(keys)));
        return everyKey(planning, keyTable.get(), GridPlan.firsts(planning, keyed, List.of(), visibility.exclusive()));
    }

    /** For a grid with no rows, which is a fault if it would start after its table ends. */
    private void checkStartsInTime(
            PlanningContext planning, PlannedTable events, PlannedTable firsts, Completeness end) {
        Optional<Interval> span = range(planning, events).span();
        if (span.isEmpty()) {
            return;
        }
        long first = TimeExtent.of(planning.within("keys"), firsts.parts()).stream()
                .filter(extent -> extent.rows() > 0)
                .mapToLong(TimeExtent::first)
                .min()
                .orElse(span.get().start() + 1);
        TimeSql times = clock().times();
        PeriodMultiples multiples = grid.every().multiples();
        long start = multiples.at(
                multiples.firstFrom(Math.max(first, within(end.nanos()).start()), times.zone()), times.zone());
        if (start > end.nanos()) {
            throw MillraceException.failure(
                    grid.place(),
                    "the grid would have no rows: it starts at " + times.describe(start) + ", but '" + end.table()
                            + "' "
                            + (end.until().isPresent()
                                    ? "is complete only up to " + times.describe(end.nanos())
                                    : "has no events")
                            + ". If no event is missing up to a later instant, give the table that 'until'."
                            + " Otherwise use an earlier 'from' or a shorter 'every'.");
        }
    }

    private Interval within(long until) {
        TimeSql times = clock().times();
        return new Interval(
                grid.from().map(moment -> moment.nanos(times)).orElse(Long.MIN_VALUE),
                Math.min(
                        TimeSql.plus(until, 1),
                        grid.to().map(moment -> moment.nanos(times)).orElse(Long.MAX_VALUE)));
    }

    /** A key that first appears after the end has no row, so later parts are not read. */
    private PlannedTable before(long end, PlanningContext planning, PlannedTable events) {
        List<TimeExtent> bounds = clock().indexEvents(planning, events, NAME, unused -> false);
        List<Part> early = IntStream.range(0, bounds.size())
                .filter(i -> bounds.get(i).rows() > 0 && bounds.get(i).first() < end)
                .mapToObj(events.parts()::get)
                .toList();
        return new PlannedTable(events.schema(), early, events.layout());
    }

    private PlannedTable everyKey(PlanningContext planning, BoundTable table, PlannedTable first) {
        List<Column> outputKeys = pairs.stream().map(GridStep::keyOf).toList();
        PlannedTable all = planning.table(table)
                .map(
                        Schema.of(outputKeys, RowOrder.BY_VALUE),
                        rows -> rows.where(Column.noneNull(
                                        pairs.stream().map(JoinKey.Bound::right).toList()))
                                .select(pairs.stream()
                                        .map(pair -> pair.left().as(pair.right().sql()))
                                        .toList()));
        Query start = Part.join(first.parts()).query();
        return new Aggregation(outputKeys, List.of())
                .plan(planning, "keys of " + table.name(), all)
                .map(
                        Schema.of(outputKeys, RowOrder.BY_VALUE).plus(List.of(TimeExtent.TIME)),
                        rows -> Query.of("SELECT * FROM ({}) CROSS JOIN ({})", rows, start));
    }
}
