package dev.millrace.internal.step.features;

import static dev.millrace.internal.step.features.SeriesTimeline.CHANGE;
import static dev.millrace.internal.step.features.SeriesTimeline.START;
import static dev.millrace.internal.step.features.SeriesTimeline.TIMES;
import static dev.millrace.internal.step.features.SeriesTimeline.VISIBLE;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.plan.Blocks;
import dev.millrace.internal.plan.DurationLiteral;
import dev.millrace.internal.plan.JoinDistribution;
import dev.millrace.internal.plan.JoinKey;
import dev.millrace.internal.plan.Part;
import dev.millrace.internal.plan.PlannedTable;
import dev.millrace.internal.plan.PlanningContext;
import dev.millrace.internal.plan.RowOrder;
import dev.millrace.internal.plan.Schema;
import dev.millrace.internal.plan.time.EventVisibility;
import dev.millrace.internal.plan.time.Interval;
import dev.millrace.internal.plan.time.TimeExtent;
import dev.millrace.internal.plan.time.TimeIndexedParts;
import dev.millrace.internal.plan.time.TimeShift;
import dev.millrace.internal.plan.time.TimeSlices;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.Query;
import dev.millrace.internal.sql.Sql;
import dev.millrace.internal.sql.SqlType;
import dev.millrace.internal.sql.TimeSql;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds, for each key, the instants at which a feature's value can change. */
final class SeriesTimelinePlanner {
    private static final String PASSED = LagCrossingTimes.PASSED.sql();
    private static final Column SEEN = new Column(Sql.RESERVED + "first_seen", SqlType.BIGINT);

    private final SeriesTimeline timeline;
    private final BoundFeature feature;
    private final List<Column> keys;

    SeriesTimelinePlanner(SeriesTimeline timeline) {
        this.timeline = timeline;
        this.feature = timeline.feature();
        this.keys = timeline.keyColumns();
    }

    /** One stored row for each key and instant, at least up to {@code end}. */
    PlannedTable distinctInstants(PlanningContext planning, long end) {
        PlannedTable all = instants(planning, end);
        if (feature.timing().every().isPresent() && feature.timing().lag().isEmpty()) {
            return all;
        }
        // Of periods that end together, the shortest gives the start.
        String group =
                Column.list(Stream.concat(Stream.of(CHANGE), keys.stream()).toList());
        String items = Stream.of(VISIBLE, START)
                .map(time -> time.as("max(" + time.sql() + ")"))
                .collect(joining(", ", group + ", ", ""));
        TimeIndexedParts indexed =
                new TimeIndexedParts(all.parts(), TimeExtent.of(planning.within("instants"), all.parts()));
        List<Part> slices = Lists.map(
                TimeSlices.of(planning, indexed, timeline.schema().physicalColumns(), planning.blockRows()),
                slice -> slice.map(rows -> Query.of("{} GROUP BY {} ORDER BY {}", rows.select(items), group, group)));
        return Blocks.store(
                planning, "instants", new PlannedTable(timeline.schema(), slices, PlannedTable.Layout.UNORDERED));
    }

    /** The instants of each key, with repeats and in any order. */
    private PlannedTable instants(PlanningContext planning, long end) {
        PlannedTable own = feature instanceof BoundFeature.Windowed windowed
                ? ofEvents(planning, windowed, end)
                : ofInputs(planning, end);
        PlannedTable periodic = feature.timing()
                .every()
                .map(period -> periods(planning, period, own, end))
                .orElse(own);
        return feature.timing()
                .lag()
                .map(lag -> lagged(planning.within("lag"), periodic, lag))
                .orElse(periodic);
    }

    private PlannedTable lagged(PlanningContext planning, PlannedTable events, DurationLiteral lag) {
        String moved = TimeShift.ahead(lag).from(START.sql(), planning.times());
        String length = "(" + CHANGE.sql() + " - " + START.sql() + ")";
        // The end of a month can bring the end of a period back to its start.
        String start = "CASE WHEN " + length + " > 1 THEN least(" + moved + ", " + PASSED + " - 1) ELSE " + PASSED
                + " - " + length + " END";
        return select(LagCrossingTimes.add(planning, events, lag), ownKeys(), PASSED, visibleOncePassed(), start);
    }

    /** The instants at which events leave a window, and at which the calendar brings any back into it. */
    private PlannedTable expiries(
            PlanningContext planning,
            BoundFeature.Windowed windowed,
            PlannedTable events,
            List<String> keyValues,
            DurationLiteral window) {
        EventVisibility expiry = windowed.events().expiry();
        String bound = expiry.firstSeen(windowed.inclusive());
        String seen = windowed.events().visibility().firstSeen(windowed.inclusive());
        List<String> items = new ArrayList<>(items(keyValues, bound, expiry.inclusive(), expiry.exclusive() + " - 1"));
        items.add(SEEN.as(seen));
        PlannedTable bounds = events.map(timeline.schema().plus(List.of(SEEN)), rows -> rows.select(items));
        PlannedTable passed = LagCrossingTimes.add(planning, bounds, window);
        // An event that arrives too late for the window never leaves it. Nothing may show that it exists before then.
        return select(
                passed.map(passed.schema(), rows -> rows.where(PASSED + " > " + SEEN.sql())),
                ownKeys(),
                PASSED,
                visibleOncePassed(),
                PASSED + " - (" + CHANGE.sql() + " - " + START.sql() + ")");
    }

    private static String visibleOncePassed() {
        return PASSED + " - (" + CHANGE.sql() + " - " + VISIBLE.sql() + ")";
    }

    private List<String> ownKeys() {
        return Lists.map(keys, Column::sql);
    }

    private PlannedTable ofEvents(PlanningContext planning, BoundFeature.Windowed windowed, long end) {
        FeatureSource events = windowed.events();
        PlannedTable table = events.rows(planning, end);
        events.timeColumn()
                .indexEvents(planning.within(events.name()), table, "'" + events.name() + "'", unused -> false);
        PlannedTable passing = table.map(
                table.schema(),
                rows -> windowed.where()
                        .map(where -> rows.where(where.sql())
                                .withProbes(where.probes(
                                        rows, table.schema().order().origin())))
                        .orElse(rows)
                        .where(Column.noneNull(Lists.map(windowed.keys(), FeatureSource.Key::column))));
        List<String> keyValues = Lists.map(
                timeline.keys(),
                key -> windowed.keys().stream()
                        .filter(own -> own.names().equals(key.names()))
                        .findFirst()
                        .orElseThrow()
                        .column()
                        .sql());
        EventVisibility visibility = events.visibility();
        PlannedTable arrivals = select(
                passing,
                keyValues,
                visibility.firstSeen(windowed.inclusive()),
                visibility.inclusive(),
                visibility.exclusive() + " - 1");
        // A feature with 'every' changes only at the ends of its periods.
        if (!(windowed.reach() instanceof FeatureWindow.Trailing back)
                || feature.timing().every().isPresent()) {
            return arrivals;
        }
        PlannedTable expiries = expiries(planning.within("expiries"), windowed, passing, keyValues, back.window());
        return new PlannedTable(
                timeline.schema(), Lists.concat(arrivals.parts(), expiries.parts()), PlannedTable.Layout.UNORDERED);
    }

    private PlannedTable ofInputs(PlanningContext planning, long end) {
        Map<Boolean, List<SeriesTimeline>> byWidth = timeline.inputs().stream()
                .collect(Collectors.partitioningBy(input -> input.keys().size() == keys.size()));
        Function<SeriesTimeline, PlannedTable> instants = input -> withOurKeys(
                input,
                new SeriesTimelinePlanner(input)
                        .instants(planning.within(input.feature().name()), end),
                planning.times());
        List<Part> parts = new ArrayList<>();
        planning.inParallel(requireNonNull(byWidth.get(true)), instants).forEach(table -> parts.addAll(table.parts()));
        List<SeriesTimeline> narrow = requireNonNull(byWidth.get(false));
        if (!narrow.isEmpty()) {
            PlannedTable firstTimes = GridPlanner.firstTimes(
                    planning.within("keys"),
                    new PlannedTable(timeline.schema(), parts, PlannedTable.Layout.UNORDERED),
                    keys,
                    CHANGE.sql());
            for (SeriesTimeline input : narrow) {
                parts.addAll(
                        forEachKey(planning.within(input.feature().name()), input, instants.apply(input), firstTimes));
            }
        }
        return new PlannedTable(timeline.schema(), parts, PlannedTable.Layout.UNORDERED);
    }

    private PlannedTable withOurKeys(SeriesTimeline input, PlannedTable instants, TimeSql times) {
        List<Column> ours = sharedWith(input);
        List<String> items = new ArrayList<>();
        for (Column key : ours) {
            Column theirs = Column.find(input.keyColumns(), key.name()).orElseThrow();
            items.add(key.as(new JoinKey.Bound(theirs, key, key.type()).leftSql("", times)));
        }
        TIMES.forEach(time -> items.add(time.sql()));
        Schema schema = Schema.of(Lists.concat(ours, TIMES), RowOrder.BY_VALUE);
        return instants.map(schema, rows -> rows.select(items));
    }

    /** Repeats the instants of an input with fewer key columns for each key that it matches, from that key's first event on. */
    private List<Part> forEachKey(
            PlanningContext planning, SeriesTimeline input, PlannedTable instants, PlannedTable firstTimes) {
        List<String> shared = Lists.map(sharedWith(input), Column::sql);
        String items = Stream.concat(
                        keys.stream().map(key -> "r." + key.sql()),
                        TIMES.stream().map(time -> "l." + time.sql()))
                .collect(joining(", "));
        String condition = Stream.concat(
                        shared.stream().map(key -> "l." + key + " = r." + key),
                        Stream.of("l." + CHANGE.sql() + " >= r." + TimeExtent.TIME.sql()))
                .collect(joining(" AND "));
        return JoinDistribution.pair(
                planning,
                instants,
                shared,
                firstTimes,
                shared,
                (left, right) -> Query.of("SELECT {} FROM ({}) l JOIN ({}) r ON {}", items, left, right, condition));
    }

    /** The periods of each key, from the first at whose end the feature sees an event. */
    private PlannedTable periods(PlanningContext planning, EveryPeriod period, PlannedTable events, long end) {
        PlannedTable firstTimes = GridPlanner.firstTimes(planning, events, keys, CHANGE.sql());
        return new GridPlanner(
                        period, timeline.schema(), List.of("i.micros * 1000", "i.micros * 1000", "i.previous * 1000"))
                .fill(planning, firstTimes, new Interval(Long.MIN_VALUE, TimeSql.plus(end, 1)));
    }

    private PlannedTable select(
            PlannedTable table, List<String> keyValues, String change, String visible, String start) {
        List<String> items = items(keyValues, change, visible, start);
        return table.map(timeline.schema(), rows -> rows.select(items));
    }

    private List<String> items(List<String> keyValues, String change, String visible, String start) {
        List<String> items = new ArrayList<>();
        for (int i = 0; i < keys.size(); i++) {
            items.add(keys.get(i).as(keyValues.get(i)));
        }
        items.addAll(List.of(CHANGE.as(change), VISIBLE.as(visible), START.as(start)));
        return items;
    }

    private List<Column> sharedWith(SeriesTimeline input) {
        return Lists.filter(
                keys, key -> Column.find(input.keyColumns(), key.name()).isPresent());
    }
}
