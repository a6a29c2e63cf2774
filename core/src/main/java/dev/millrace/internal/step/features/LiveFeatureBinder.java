package dev.millrace.internal.step.features;

import static java.util.Objects.requireNonNull;

import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.duckdb.BatchInput;
import dev.millrace.internal.expr.SortKey;
import dev.millrace.internal.plan.BoundStep;
import dev.millrace.internal.plan.BoundTable;
import dev.millrace.internal.plan.JoinKey;
import dev.millrace.internal.plan.LiveRows;
import dev.millrace.internal.plan.PlanningContext;
import dev.millrace.internal.plan.RowOrder;
import dev.millrace.internal.plan.time.TimeColumn;
import dev.millrace.internal.plan.time.TimeExtent;
import dev.millrace.internal.plan.time.WindowBound;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.ExpressionProbe;
import dev.millrace.internal.sql.Query;
import dev.millrace.internal.sql.SelectList;
import dev.millrace.internal.sql.Sql;
import dev.millrace.internal.sql.SqlType;
import dev.millrace.internal.step.features.live.EventHolder;
import dev.millrace.internal.step.features.live.HeldColumns;
import dev.millrace.internal.step.features.live.HeldFeatures;
import dev.millrace.internal.step.features.live.LiveSeries;
import dev.millrace.internal.step.features.live.Timeline;
import dev.millrace.internal.step.features.live.WindowLookup;
import dev.millrace.internal.vector.Batch;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Sets point-in-time joins up to answer from memory. Each has the groups, plans and SQL that it has in a batch, and each table or
 * series that they read gets a holder for each, which is filled with the history that the horizon leaves.
 */
public final class LiveFeatureBinder {
    private final HeldFeatures held;
    private final PlanningContext planning;
    private final BiPredicate<BoundTable, List<Column>> tiesGoByFile;
    private final Map<String, LiveSeries> series = new HashMap<>();

    /** The filling of the holders, in the order in which they were made. */
    private final List<Runnable> loads = new ArrayList<>();

    /** The predicate says whether the hidden file column of a table holds the key of the stream that made it. */
    public LiveFeatureBinder(
            HeldFeatures held, PlanningContext planning, BiPredicate<BoundTable, List<Column>> tiesGoByFile) {
        this.held = held;
        this.planning = planning;
        this.tiesGoByFile = tiesGoByFile;
    }

    private static List<BoundFeature.Windowed> leaves(List<BoundStep> steps) {
        List<FeatureRequest> requests =
                Lists.flatMap(Lists.ofType(steps, PointInTimeJoin.class), PointInTimeJoin::requests);
        return Lists.flatMap(requests, request -> request.feature().allLeaves());
    }

    /** About how long the longest window of time under some steps is, in nanoseconds. */
    public static long longestWindow(List<BoundStep> steps, ZoneId zone) {
        return leaves(steps).stream()
                .flatMap(leaf -> Stream.ofNullable(leaf.window(WindowBound.NOW).start()))
                .mapToLong(start -> -start.in(zone).applyAsLong(0))
                .max()
                .orElse(0);
    }

    /** The names of the tables that are read by features which other features read as series. */
    public static Set<String> tablesUnderSeries(List<BoundStep> steps) {
        return leaves(steps).stream()
                .filter(leaf -> leaf.events() instanceof FeatureSeries)
                .flatMap(leaf -> leaf.events().tables().stream())
                .map(EventTable::name)
                .collect(Collectors.toSet());
    }

    /**
     * The rows with the columns of a {@code features} step.
     *
     * @param source the input whose rows these are, unless a step has changed them
     */
    public LiveRows addFeatures(BoundStep step, LiveRows rows, Optional<BatchInput> source) {
        SelectList carried = SelectList.of(step.schema().physicalColumns());
        return join((PointInTimeJoin) step, rows, source, true).map(query -> query.project(carried));
    }

    /** Fills the holders, once all the steps have been added. */
    public void load() {
        loads.forEach(Runnable::run);
        held.compactHolders(Runnable::run);
    }

    private LiveRows join(PointInTimeJoin join, LiveRows rows, Optional<BatchInput> source, boolean isRequest) {
        FeatureProjection values = new FeatureProjection(join.requests(), planning.times());
        List<WindowLookup> lookups = Lists.map(
                values.groups(),
                group -> new WindowLookup(held, new LiveGroupBinder(this, group).bind(), group.finished()));
        List<JoinKey.Bound> keys = Lists.flatMap(values.groups(), EventScanGroup::keys);
        List<Query> results = Lists.map(lookups, WindowLookup::results);
        String time = TimeExtent.TIME.as(join.timeColumn().nanos());
        return held.lookUp(rows, timesAndKeys(join.timeColumn(), keys, rows, source), lookups, isRequest)
                .map(query -> query.beside(values.of(query.select(time), results)));
    }

    /** It takes a query only if something must be converted. */
    private Supplier<Batch> timesAndKeys(
            TimeColumn time, List<JoinKey.Bound> keys, LiveRows rows, Optional<BatchInput> source) {
        SqlType type = time.column().type();
        boolean isInNanos = type.equals(SqlType.BIGINT)
                || type.equals(SqlType.INSTANT_NANOS)
                || (type.equals(SqlType.LOCAL_NANOS) && planning.times().isUtc());
        if (source.isPresent()
                && isInNanos
                && keys.stream().allMatch(key -> holdsAlike(key.left().type(), key.type()))) {
            return source.get().reader(Lists.concat(List.of(time.column()), Lists.map(keys, JoinKey.Bound::left)));
        }
        List<Column> columns = Lists.concat(
                List.of(TimeExtent.TIME),
                Lists.indexed(
                        keys.size(),
                        i -> new Column(Sql.RESERVED + "asked" + i, keys.get(i).type())));
        List<String> sql =
                Lists.concat(List.of(time.nanos()), Lists.map(keys, key -> key.leftSql("", planning.times())));
        return rows.map(query -> query.select(Lists.zip(columns, sql, Column::as)))
                .prepare(columns);
    }

    HeldFeatures held() {
        return held;
    }

    LiveHistory history(FeatureSource events) {
        return new LiveHistory(held, planning.within(events.name()), events);
    }

    /** Makes sure that the series which some events are has been set up, as it must be before what reads it. */
    void prepare(FeatureSource events) {
        if (events instanceof FeatureSeries feature && !series.containsKey(feature.name())) {
            series.put(feature.name(), bind(feature));
        }
    }

    private LiveSeries bind(FeatureSeries feature) {
        LiveTimelineBinder timelines = new LiveTimelineBinder(this, feature);
        Timeline timeline = timelines.bind(feature.timeline());
        List<Column> columns = Lists.plus(feature.timeline().schema().columns(), HeldColumns.ORIGIN);
        List<String> items = Lists.plus(feature.items(), HeldColumns.ORIGIN.sql());
        return held.addSeries(new LiveSeries.Definition(
                feature.name(),
                timeline,
                timelines.holders(),
                columns,
                (rows, input) ->
                        join(feature.join(), rows, Optional.of(input), false).map(query -> query.select(items))));
    }

    /**
     * Gives a holder the new events of a table or a series.
     *
     * @param keys for each column of the holder's key, the column of the events that it is converted from
     * @param load fills it with the events so far
     */
    void connect(
            FeatureSource events, EventHolder holder, List<Column> keys, UnaryOperator<Query> select, Runnable load) {
        if (events instanceof FeatureSeries feature) {
            Map<Integer, Integer> positions = new HashMap<>();
            for (int i = 0; i < keys.size(); i++) {
                if (holdsAlike(
                        keys.get(i).type(), holder.columns().keys().get(i).type())) {
                    positions.put(i, feature.keyColumns().indexOf(keys.get(i)));
                }
            }
            requireNonNull(series.get(feature.name())).addReader(holder, select, positions);
        } else {
            held.table(events.name()).source().addHolder(holder, select);
        }
        held.addHolder(holder);
        loads.add(load);
    }

    private static boolean holdsAlike(SqlType one, SqlType other) {
        return one.equals(other) || (one.fitsBigint() && other.fitsBigint()) || (one.isText() && other.isText());
    }

    /** Whether one of the keys that order events of equal time can differ within a key, and is not just their order of arrival. */
    boolean breaksTies(FeatureSource events, SortKey tie, List<Column> keys) {
        Column column = tie.column();
        if (column.equals(ExpressionProbe.FILE) && events instanceof EventTable table) {
            return tiesGoByFile.test(table.table(), keys);
        }
        return RowOrder.beforeRowNumber(events.ties()).contains(tie)
                && !keys.contains(column)
                && !column.equals(events.timeColumn().column());
    }
}
