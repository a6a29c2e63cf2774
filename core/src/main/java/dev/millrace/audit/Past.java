package dev.millrace.audit;

import dev.millrace.plan.BoundTable;
import dev.millrace.plan.Planning;
import dev.millrace.plan.Rewind;
import dev.millrace.plan.Table;
import java.time.Instant;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * The pipeline as it would have run at an earlier time.
 *
 * <p>Its labels keep the values that they have in a run, so that a step which filters or groups by one changes nothing
 * else. But under a feature they see no further than anything does, since a feature must not read a label too soon.
 *
 * @param time nothing later is left in the sources
 */
record Past(long time, boolean labelsSeeAll) {
    Past(long time) {
        this(time, true);
    }

    Table rows(Planning planning, Point point) {
        List<Cut> cuts = Cut.before(point.table(), planning.times());
        List<Point> route = point.route();
        // Another table's rows are planned once for all that read them, unless a cut of this table reaches into it.
        boolean reachesBack = cuts.stream()
                .anyMatch(cut -> cut.timed().table().name().equals(point.table().name())
                        && !cut.at().is(cut.timed()));
        List<Point> own = reachesBack ? route : route.subList(route.size() - point.steps() - 1, route.size());
        Table rows = own.get(0).table().source().apply(planning.replacingTables(this::standIn));
        for (Point next : own) {
            rows = advance(planning, rows, next);
            for (Cut cut : cuts) {
                if (cut.at().is(next)) {
                    rows = cut.apply(
                            whole(planning).within("cut of " + cut.timed().name()), rows, time);
                }
            }
        }
        return rows;
    }

    private Table advance(Planning planning, Table rows, Point to) {
        if (to.steps() == 0) {
            return rows.map(to.shape(), UnaryOperator.identity());
        }
        Planning step = planning.within(to.name());
        Planning forFeatures = step.replacingTables(new Past(time, false)::standIn);
        Rewind rewind = new Rewind(
                time,
                forFeatures,
                labelsSeeAll ? whole(step) : forFeatures,
                whole(step),
                () -> to.previous().orElseThrow().whole(whole(step)));
        return to.lastStep().step().replan(step.replacingTables(this::standIn), rows, rewind);
    }

    private BoundTable standIn(BoundTable table) {
        String name = table.name() + " at " + Instant.EPOCH.plusNanos(time) + (labelsSeeAll ? "" : ", for features");
        return new BoundTable(name, table.shape(), planning -> rows(planning, Point.end(table)));
    }

    private static Planning whole(Planning planning) {
        return planning.replacingTables(UnaryOperator.identity());
    }
}
