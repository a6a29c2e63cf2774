package dev.millrace.internal.step.features;

import dev.millrace.internal.plan.BoundTable;
import dev.millrace.internal.plan.DeclaredEnd;
import dev.millrace.internal.plan.PlannedTable;
import dev.millrace.internal.plan.PlanningContext;
import dev.millrace.internal.plan.time.EventRange;
import dev.millrace.internal.plan.time.Interval;
import dev.millrace.internal.plan.time.TimeColumn;
import java.util.OptionalLong;
import java.util.function.Supplier;

/**
 * The instant up to which a table is complete.
 *
 * @param table the name of the table that this is the end of
 * @param until in nanoseconds; nothing if it is not declared and there is no event
 */
record Completeness(String table, OptionalLong until) {
    /**
     * That of some rows: their {@code until}, or else the time of the last.
     *
     * @param needed the latest instant that matters to the caller
     */
    static Completeness of(
            PlanningContext planning, TimeColumn clock, Supplier<PlannedTable> rows, String name, long needed) {
        DeclaredEnd declared = clock.schema().roles().until().orElse(null);
        if (declared instanceof DeclaredEnd.At at) {
            return new Completeness(name, OptionalLong.of(at.moment().nanos(clock.times())));
        }
        if (declared instanceof DeclaredEnd.EndOf other) {
            BoundTable table = other.table();
            return of(
                    planning,
                    table,
                    TimeColumn.of(table.schema(), table.name(), other.name().place(), clock.times()),
                    needed);
        }
        return ofLast(new EventRange(planning, clock, rows.get(), "'" + name + "'"), name, needed);
    }

    static Completeness of(PlanningContext planning, BoundTable table, TimeColumn clock, long needed) {
        return of(planning.within("end of " + table.name()), clock, () -> planning.table(table), table.name(), needed);
    }

    static Completeness ofLast(EventRange range, String name, long needed) {
        range.checkLast(needed);
        return new Completeness(
                name, range.span().stream().mapToLong(Interval::last).findAny());
    }

    /** With no end, nothing is complete. */
    long nanos() {
        return until.orElse(Long.MIN_VALUE);
    }
}
