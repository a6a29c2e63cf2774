package dev.millrace.internal.step.features;

import dev.millrace.error.MillraceException;
import dev.millrace.internal.base.text.Words;
import dev.millrace.internal.exec.RunSmallQuery;
import dev.millrace.internal.plan.PlannedTable;
import dev.millrace.internal.plan.PlanningContext;
import dev.millrace.internal.plan.time.Interval;
import dev.millrace.internal.plan.time.TimeColumn;
import dev.millrace.internal.plan.time.TimeExtent;
import dev.millrace.internal.sql.Query;
import java.time.Duration;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToLongFunction;

/**
 * Drops the rows whose labels are not known yet, because they reach past the watermark of a table that they read.
 *
 * <p>A watermark moves whenever events arrive, so it appears only in the queries of the parts that it cuts. The other
 * parts keep their task keys, and stay cached.
 */
record KnownLabelFilter(List<Limit> limits, TimeColumn timeColumn) {
    /**
     * The rows that the watermark of one table rules out for one label.
     *
     * @param delay see {@link LabelSpan#delay}
     * @param unknown the times of the rows whose label reaches past that end
     */
    record Limit(LabelSpan label, TableWatermark end, long delay, List<Interval> unknown) {
        static Limit of(LabelSpan label, TableWatermark end, long delay, ZoneId zone) {
            return new Limit(label, end, delay, label.timesPast(end.nanos(), delay, zone));
        }

        long firstUnknown() {
            return unknown.isEmpty() ? Long.MAX_VALUE : unknown.get(0).start();
        }
    }

    static KnownLabelFilter of(PlanningContext planning, List<LabelSpan> labels, TimeColumn timeColumn) {
        List<Limit> limits = new ArrayList<>();
        for (LabelSpan label : labels) {
            long delay = label.delay(planning);
            label.watermark(planning).forEach(end -> limits.add(Limit.of(label, end, delay, planning.zone())));
        }
        return new KnownLabelFilter(limits, timeColumn);
    }

    /** A row with no time stays, with a null label. */
    Query keepKnown(Query rows, TimeExtent extent) {
        return isUnknown(extent)
                .map(unknown -> rows.where("NOT coalesce(" + unknown + ", false)"))
                .orElse(rows);
    }

    /** Counts the rows that are dropped for the run's summary, and fails if waiting by default drops most of them. */
    void report(PlanningContext planning, PlannedTable queryRows, List<TimeExtent> extents) {
        long dropped = countDropped(planning, queryRows, extents);
        if (dropped == 0) {
            return;
        }
        long rows = extents.stream()
                .mapToLong(extent -> extent.rows() + extent.untimed())
                .sum();
        for (Limit limit : limits) {
            if (limit.delay() > 0 && 2 * dropped > rows) {
                checkWait(planning.within("wait"), limit, queryRows, extents, rows);
            }
        }
        TableWatermark end = Collections.min(limits, Comparator.comparingLong(Limit::firstUnknown))
                .end();
        Map<String, Object> facts = new HashMap<>(Map.of("unlabelled", dropped, "table", end.table()));
        end.until().ifPresent(until -> facts.put("until", timeColumn.times().describe(until)));
        planning.countUnlabelled(dropped);
        planning.note(
                "label",
                Words.count(dropped, "row") + " dropped: label not known yet, as '" + end.table() + "' "
                        + (end.until().isPresent() ? "is complete up to " + facts.get("until") : "has no events"),
                facts);
    }

    private void checkWait(
            PlanningContext planning, Limit limit, PlannedTable queryRows, List<TimeExtent> extents, long rows) {
        ToLongFunction<Limit> droppedBy =
                one -> new KnownLabelFilter(List.of(one), timeColumn).countDropped(planning, queryRows, extents);
        long dropped = droppedBy.applyAsLong(limit);
        Limit atOnce = Limit.of(limit.label(), limit.end(), 0, planning.zone());
        if (2 * dropped > rows && dropped > droppedBy.applyAsLong(atOnce)) {
            throw MillraceException.failure(
                    limit.label().source().place(),
                    String.format(
                            Locale.ROOT,
                            "an event of '%s' became known %s late. Waiting that long for each label would drop %,d of %,d rows."
                                    + " Give the label a shorter 'wait', as in 'wait: 7d', or correct that event's 'known_at'.",
                            limit.label().tables().get(0).name(),
                            describe(Duration.ofNanos(limit.delay())),
                            dropped,
                            rows));
        }
    }

    private static String describe(Duration delay) {
        return delay.toDays() > 1
                ? Words.count(delay.toDays(), "day")
                : delay.toString().substring("PT".length()).toLowerCase(Locale.ROOT);
    }

    private long countDropped(PlanningContext planning, PlannedTable queryRows, List<TimeExtent> extents) {
        List<RunSmallQuery> counts = new ArrayList<>();
        for (int i = 0; i < extents.size(); i++) {
            Optional<Query> unknown =
                    isUnknown(extents.get(i)).map(queryRows.parts().get(i).query()::where);
            long rows = extents.get(i).rows();
            unknown.ifPresent(query -> counts.add(new RunSmallQuery(query.select("count(*)"), rows)));
        }
        return planning.run("count unknown labels", counts, count -> count).stream()
                .mapToLong(count -> count.row().integer(0))
                .sum();
    }

    /** SQL for whether a row's label is not known, if that may be so of any row in an extent. */
    private Optional<String> isUnknown(TimeExtent extent) {
        List<Interval> unknown = Interval.union(limits.stream()
                .flatMap(limit -> limit.unknown().stream())
                .map(times -> times.intersect(extent.span())));
        return unknown.isEmpty() ? Optional.empty() : Optional.of(Interval.anyHolds(unknown, timeColumn.nanos()));
    }
}
