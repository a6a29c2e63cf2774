package dev.millrace.features;

import dev.millrace.plan.Planning;
import dev.millrace.plan.Table;
import dev.millrace.sql.Query;
import dev.millrace.sql.Sql;
import dev.millrace.sql.Times;
import dev.millrace.task.FindFacts;
import dev.millrace.time.Clock;
import dev.millrace.time.Extent;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.IntStream;

/**
 * The last time at which every label of a lookup is known: no table under a label ends before its lookahead does.
 *
 * <p>It is a fact about whole tables, so it enters only the queries of the parts that it cuts. The others keep their keys
 * when new events arrive.
 */
record Horizon(long last, Clock clock) {
    static Horizon of(Planning planning, List<Lookup.Wanted> wanted, Clock clock) {
        long last = Long.MAX_VALUE;
        for (Lookup.Wanted label : wanted) {
            for (Feature.Windowed leaf : label.lookahead().isPresent()
                    ? Feature.leaves(List.of(label.feature()))
                    : List.<Feature.Windowed>of()) {
                OptionalLong until = leaf.events().until(planning);
                last = Math.min(
                        last, until.isPresent() ? Times.plus(until.getAsLong(), -label.offset()) : Long.MIN_VALUE);
            }
        }
        return new Horizon(last, clock);
    }

    /** A row with no time stays, with a null label. */
    Query keepKnown(Query rows, Extent extent) {
        return cuts(extent) ? rows.where("NOT coalesce(" + isPast(extent) + ", false)") : rows;
    }

    void countDropped(Planning planning, Table asking, List<Extent> extents) {
        List<Integer> cut = IntStream.range(0, extents.size())
                .filter(i -> cuts(extents.get(i)))
                .boxed()
                .toList();
        planning.run(
                        "count unknown labels",
                        cut,
                        i -> new FindFacts(
                                asking.parts()
                                        .get(i)
                                        .query()
                                        .where(isPast(extents.get(i)))
                                        .select("count(*)"),
                                extents.get(i).rows()))
                .forEach(count -> planning.countUnlabelled(count.rows().get(0).integer(0)));
    }

    private boolean cuts(Extent extent) {
        return extent.rows() > 0 && extent.last() > last;
    }

    private String isPast(Extent extent) {
        return clock.nanos() + " > " + Sql.bigint(Math.max(last, extent.first() - 1));
    }
}
