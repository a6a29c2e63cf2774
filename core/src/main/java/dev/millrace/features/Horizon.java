package dev.millrace.features;

import dev.millrace.plan.Planning;
import dev.millrace.plan.Table;
import dev.millrace.sql.Query;
import dev.millrace.sql.Sql;
import dev.millrace.task.FindFacts;
import dev.millrace.time.Anchor;
import dev.millrace.time.Clock;
import dev.millrace.time.Extent;
import dev.millrace.time.Interval;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Which rows' labels are known: those whose lookahead ends no later than any table under the label.
 *
 * <p>The end of a table is a fact about all of it, so it enters only the queries of the parts that it cuts. The others keep
 * their keys when new events arrive.
 *
 * @param limits for the end of each lookahead, the last instant at which it may lie
 */
record Horizon(Map<Anchor, Long> limits, Clock clock) {
    static Horizon of(Planning planning, List<Wanted> wanted, Clock clock) {
        Map<String, Long> ends = new HashMap<>();
        Map<Anchor, Long> limits = new LinkedHashMap<>();
        wanted.stream().filter(one -> one.lookahead().isPresent()).forEach(label -> {
            for (EventTable table : label.feature().tables()) {
                long until = ends.computeIfAbsent(
                        table.name(), unused -> table.until(planning).orElse(Long.MIN_VALUE));
                limits.merge(label.furthest(), until, Math::min);
            }
        });
        return new Horizon(limits, clock);
    }

    /** A row with no time stays, with a null label. */
    Query keepKnown(Query rows, Extent extent) {
        return isUnknown(extent)
                .map(unknown -> rows.where("NOT coalesce(" + unknown + ", false)"))
                .orElse(rows);
    }

    void countDropped(Planning planning, Table asking, List<Extent> extents) {
        List<FindFacts> counts = IntStream.range(0, extents.size())
                .boxed()
                .flatMap(i -> isUnknown(extents.get(i)).stream()
                        .map(unknown -> new FindFacts(
                                asking.parts().get(i).query().where(unknown).select("count(*)"),
                                extents.get(i).rows())))
                .toList();
        planning.run("count unknown labels", counts, count -> count)
                .forEach(count -> planning.countUnlabelled(count.rows().get(0).integer(0)));
    }

    /** SQL for whether a row's label is not known, if that may be so of any row in an extent. */
    private Optional<String> isUnknown(Extent extent) {
        List<String> conditions = new ArrayList<>();
        if (extent.rows() > 0) {
            limits.forEach((end, limit) -> {
                Interval ends = end.from(extent.span(), clock.times().zone());
                if (ends.last() > limit) {
                    conditions.add(end.from(clock.nanos(), clock.times()) + " > "
                            + Sql.bigint(Math.max(limit, ends.start() - 1)));
                }
            });
        }
        return conditions.isEmpty() ? Optional.empty() : Optional.of(String.join(" OR ", conditions));
    }
}
