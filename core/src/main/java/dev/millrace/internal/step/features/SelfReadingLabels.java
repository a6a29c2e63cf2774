package dev.millrace.internal.step.features;

import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.plan.BoundStep;
import dev.millrace.internal.plan.BoundTable;
import dev.millrace.internal.plan.PlannedTable;
import dev.millrace.internal.plan.PlanningContext;
import dev.millrace.internal.plan.RowWiseStep;
import dev.millrace.internal.plan.Schema;
import dev.millrace.internal.plan.time.EventVisibility;
import dev.millrace.internal.plan.time.Interval;
import dev.millrace.internal.plan.time.PeriodMultiples;
import dev.millrace.internal.plan.time.TimeColumn;
import dev.millrace.internal.sql.Column;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.Function;

/** The labels of one step that read the events which its rows come from, for an audit to compute without those events. */
public final class SelfReadingLabels {
    private final PointInTimeJoin join;
    private final TimeColumn timeColumn;
    private final Map<String, TimeColumn> tables = new HashMap<>();

    private SelfReadingLabels(PointInTimeJoin join) {
        this.join = join;
        this.timeColumn = join.timeColumn();
        join.requests().stream()
                .flatMap(one -> one.feature().tables().stream())
                .filter(table -> RowEventOverlap.of(timeColumn, table) != RowEventOverlap.NONE)
                .forEach(table -> tables.put(table.name(), table.timeColumn()));
    }

    /** The self-reading labels of a step, if it has any. */
    public static Optional<SelfReadingLabels> of(BoundStep step) {
        if (!(step instanceof PointInTimeJoin all)) {
            return Optional.empty();
        }
        List<FeatureRequest> own = Lists.filter(all.requests(), one -> one.isLabel() && needsCheck(all, one));
        PointInTimeJoin join = new PointInTimeJoin(all.input(), all.timeColumn(), own, List.of());
        return own.isEmpty() ? Optional.empty() : Optional.of(new SelfReadingLabels(join));
    }

    private static RowEventOverlap overlap(PointInTimeJoin join, FeatureRequest label) {
        return RowEventOverlap.of(join.timeColumn(), label.feature().tables());
    }

    /**
     * A latest value, such as a later price, may rightly come from the row's own event. So may the bid in a later mid price
     * that a barrier follows, unless the row is a summary, whose {@code gap} may be too short.
     */
    private static boolean needsCheck(PointInTimeJoin join, FeatureRequest label) {
        RowEventOverlap own = overlap(join, label);
        boolean followsLatestValues = label.feature() instanceof BoundFeature.Windowed span
                && span.reach().barriers().isPresent()
                && span.events() instanceof FeatureSeries series
                && series.feature().leaves().size() > 1
                && series.feature().isLatestValue()
                && LatestEventTimes.canDate(series.feature());
        return switch (own) {
            case NONE -> false;
            case INSTANT, DAY ->
                !followsLatestValues && !label.feature().isLatestValue() && !startsFromRow(label.feature());
            case PERIOD, DAYS -> !label.feature().isLatestValue();
        };
    }

    /**
     * Whether the row can reach a label only as the {@code previous} event of those in its span. That is right, as the first
     * coming return starts from the row's price, and no {@code gap} would be sure to prevent it.
     */
    private static boolean startsFromRow(BoundFeature label) {
        return label instanceof BoundFeature.Windowed span
                && span.reach() instanceof FeatureWindow.Forward
                && span.allLeaves().stream().anyMatch(leaf -> !leaf.previous().isEmpty())
                && (!(span.events() instanceof FeatureSeries series)
                        || (series.feature().isLatestValue() && LatestEventTimes.canDate(series.feature())));
    }

    public List<Column> columns() {
        return Lists.map(join.requests(), FeatureRequest::column);
    }

    /** The rows' own times, however late they become known. */
    public EventVisibility times() {
        return EventVisibility.afterOwnTime(timeColumn);
    }

    /**
     * The labels of some rows that share one time, once their own events are taken away.
     *
     * @param rows with the columns that the step gives
     */
    public PlannedTable withoutOwnEvents(PlanningContext planning, PlannedTable rows, long time) {
        Interval own = Interval.between(time, Math.max(time, lastOwnInstant(planning, rows, time)));
        Schema input = join.input();
        return join.planForAllRows(
                planning.replacingTables(table -> without(table, own)),
                RowWiseStep.keeping(input).plan(rows));
    }

    /** The last instant that a row covers: the end of its day if it has a date, or its {@code known_at} if it is a summary. */
    private long lastOwnInstant(PlanningContext planning, PlannedTable rows, long time) {
        ZoneId zone = timeColumn.zone();
        if (timeColumn.isDate()) {
            return PeriodMultiples.DAYS.at(PeriodMultiples.DAYS.firstFrom(time + 1, zone), zone) - 1;
        }
        boolean isSummary = join.requests().stream().anyMatch(one -> overlap(join, one) == RowEventOverlap.PERIOD);
        Optional<EventVisibility> known = EventVisibility.find(join.input(), timeColumn.times());
        if (!isSummary || known.isEmpty() || !known.get().isStated()) {
            return time;
        }
        String first = "min(" + known.get().inclusive() + ")";
        return planning.queryEach("ends of rows", rows.parts(), query -> query.select(first))
                .filter(row -> !row.isNull(0))
                .mapToLong(row -> row.integer(0) - 1)
                .min()
                .orElse(time);
    }

    /** A table without the events of an interval. A feature's series is computed again from the events that are left. */
    private BoundTable without(BoundTable table, Interval own) {
        String name = table.name() + " without " + timeColumn.times().describe(own.start()) + " to "
                + timeColumn.times().describe(own.last()) + ", for "
                + String.join(", ", new TreeSet<>(tables.keySet()));
        TimeColumn events = tables.get(table.name());
        if (events != null) {
            long start = events.isDate() ? PeriodMultiples.DAYS.from(own.start(), timeColumn.zone()) : own.start();
            String isOwn = new Interval(start, own.end()).holds(events.nanos());
            RowWiseStep removal =
                    new RowWiseStep(table.schema(), query -> query.where("NOT (" + isOwn + ")"), column -> true, true);
            return new BoundTable(name, table.schema(), planning -> removal.plan(planning.table(table)));
        }
        Function<PlanningContext, PlannedTable> again =
                planning -> table.source().apply(planning.replacingTables(other -> without(other, own)));
        return FeatureSeries.isSeries(table) ? new BoundTable(name, table.schema(), again) : table;
    }
}
