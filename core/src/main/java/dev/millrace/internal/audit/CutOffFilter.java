package dev.millrace.internal.audit;

import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.plan.BoundTable;
import dev.millrace.internal.plan.JoinDistribution;
import dev.millrace.internal.plan.Lineage;
import dev.millrace.internal.plan.Part;
import dev.millrace.internal.plan.PlannedTable;
import dev.millrace.internal.plan.PlanningContext;
import dev.millrace.internal.plan.RowOrder;
import dev.millrace.internal.plan.Schema;
import dev.millrace.internal.plan.time.EventVisibility;
import dev.millrace.internal.plan.time.TimeExtent;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.Query;
import dev.millrace.internal.sql.Sql;
import dev.millrace.internal.sql.TimeSql;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Removes the rows that were not known at a cut-off, at one point in a table's chain of steps.
 *
 * @param at the step output at which they are removed
 * @param timed the step output whose times decide it, which may come later
 */
record CutOffFilter(StepOutput at, StepOutput timed, EventVisibility visibility) {
    /** The filters from a table's source to its end, in order. */
    static List<CutOffFilter> before(BoundTable table, TimeSql times) {
        List<CutOffFilter> filters = new ArrayList<>(
                table.from().map(parent -> before(parent, times)).orElse(List.of()));
        Predicate<BoundTable> hasOtherTimes =
                parent -> !timeColumns(parent.schema()).equals(timeColumns(table.start()));
        if (filters.isEmpty() || table.from().filter(hasOtherTimes).isPresent()) {
            first(table, filters.isEmpty(), times).ifPresent(filters::add);
        }
        // A step may make 'known_at' long after the rows have their time.
        if (filters.stream().noneMatch(filter -> filter.visibility().isStated())) {
            inPlace(StepOutput.within(table), times)
                    .filter(filter -> filter.visibility().isStated())
                    .findFirst()
                    .ifPresent(filters::add);
        }
        return filters;
    }

    /** @param unfiltered whether no filter lies between the source and this table */
    private static Optional<CutOffFilter> first(BoundTable table, boolean unfiltered, TimeSql times) {
        List<StepOutput> route = unfiltered ? StepOutput.end(table).route() : StepOutput.within(table);
        List<StepOutput> rowWise = route.stream()
                .takeWhile(StepOutput::isRowWise)
                .filter(output -> output.table().name().equals(table.name()))
                .toList();
        // Steps may correct the times, so use the last version. In a table that summarises, use the first, since a
        // later one may be a time bucket.
        Comparator<CutOffFilter> byStep =
                Comparator.comparingInt(filter -> filter.at().steps());
        return inPlace(rowWise, times)
                .max(Comparator.comparing(
                                (CutOffFilter filter) -> filter.visibility().isStated())
                        .thenComparing(summarises(table) ? byStep.reversed() : byStep))
                .or(() -> inPlace(StepOutput.within(table), times)
                        .findFirst()
                        .map(filter ->
                                unfiltered && filter.timed().schema().order().isOfOneSource()
                                        ? new CutOffFilter(route.get(0), filter.timed(), filter.visibility())
                                        : filter));
    }

    private static Stream<CutOffFilter> inPlace(List<StepOutput> outputs, TimeSql times) {
        return outputs.stream()
                .flatMap(at -> at.visibility(times).stream().map(known -> new CutOffFilter(at, at, known)));
    }

    private static boolean summarises(BoundTable table) {
        return table.steps().stream()
                .anyMatch(step ->
                        step.step().trace(Lineage.NONE, other -> Lineage.NONE).summarised());
    }

    private static List<Optional<String>> timeColumns(Schema schema) {
        return Stream.of(schema.roles().time(), schema.roles().knownAt())
                .map(role -> role.map(name -> Sql.fold(name.value())))
                .toList();
    }

    /** Whether the later rows are gone before any step can show them to another row. */
    boolean precedesAnyCombiningStep() {
        return at.route().stream().allMatch(StepOutput::isRowWise);
    }

    /** Removes the rows that were not known at a time. One with no time stays. */
    PlannedTable apply(PlanningContext planning, PlannedTable rows, long time) {
        return at.is(timed) ? byTime(planning, rows, time) : byOrigin(planning, rows, time);
    }

    /** Parts that lose no row are left as they are, so the tasks that read them are shared with the other cut-offs. */
    private PlannedTable byTime(PlanningContext planning, PlannedTable rows, long time) {
        TimeIndexedTable indexed = TimeIndexedTable.of(planning, rows, visibility);
        List<Part> parts = new ArrayList<>();
        for (int i = 0; i < rows.parts().size(); i++) {
            Part part = rows.parts().get(i);
            TimeExtent extent = indexed.extents().get(i);
            if (extent.rows() == 0 || extent.last() <= time) {
                parts.add(part);
            } else if (extent.first() <= time || extent.untimed() > 0) {
                parts.add(part.map(
                        query -> query.where("coalesce(" + indexed.time() + " <= " + Sql.bigint(time) + ", true)")));
            }
        }
        return new PlannedTable(rows.schema(), parts, rows.layout());
    }

    /** For rows that have no time yet, and so are identified by their file and row number. */
    private PlannedTable byOrigin(PlanningContext planning, PlannedTable rows, long time) {
        List<Column> origin = rows.schema().order().origin();
        List<String> keys = Lists.map(origin, Column::sql);
        String isLater = TimeIndexedTable.time(visibility) + " > " + Sql.bigint(time);
        Schema origins = Schema.of(origin, RowOrder.BY_VALUE);
        PlannedTable later =
                timed.whole(planning).map(origins, query -> query.where(isLater).select(keys));
        String using = Column.list(origin);
        String antiJoin = "SELECT * FROM ({}) ANTI JOIN ({}) USING ({})";
        List<Part> parts = JoinDistribution.pair(
                planning, rows, keys, later, keys, (left, right) -> Query.of(antiJoin, left, right, using));
        return new PlannedTable(rows.schema(), parts, PlannedTable.Layout.UNORDERED);
    }
}
