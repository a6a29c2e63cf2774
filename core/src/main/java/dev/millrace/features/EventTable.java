package dev.millrace.features;

import dev.millrace.error.Text;
import dev.millrace.expr.SortKey;
import dev.millrace.plan.BoundTable;
import dev.millrace.plan.Planning;
import dev.millrace.plan.Scope;
import dev.millrace.plan.Shape;
import dev.millrace.time.Clock;
import dev.millrace.time.Extent;
import dev.millrace.time.Interval;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.Stream;

/**
 * A table that features read.
 *
 * @param ties what orders events of equal time: the table's {@code order}, then the order of its rows
 */
record EventTable(BoundTable table, Clock clock, List<SortKey> ties) {
    static EventTable of(Text name, Scope scope) {
        BoundTable table = scope.table(name);
        Shape shape = table.shape();
        Clock clock = Clock.of(shape, "the table '" + table.name() + "'", name.place(), scope.times());
        Stream<SortKey> order = shape.roles().order().stream().map(column -> new SortKey(shape.column(column), false));
        return new EventTable(
                table, clock, Stream.concat(order, shape.sortKeys().stream()).toList());
    }

    /** The extent of each part, which is exact for those that some interval reaches. */
    List<Extent> index(Planning planning, List<Interval> reach) {
        return clock.indexEvents(
                planning,
                planning.table(table),
                "'" + table.name() + "'",
                bounds -> reach.stream().anyMatch(bounds::overlaps));
    }

    OptionalLong until(Planning planning) {
        return clock.until(planning.within("end of " + table.name()), planning.table(table), "'" + table.name() + "'");
    }
}
