package dev.millrace.audit;

import dev.millrace.features.Visibility;
import dev.millrace.plan.BoundTable;
import dev.millrace.plan.Lineage;
import dev.millrace.plan.Pairing;
import dev.millrace.plan.Part;
import dev.millrace.plan.Planning;
import dev.millrace.plan.RowOrder;
import dev.millrace.plan.Shape;
import dev.millrace.plan.Table;
import dev.millrace.sql.Column;
import dev.millrace.sql.Query;
import dev.millrace.sql.Sql;
import dev.millrace.sql.Times;
import dev.millrace.time.Extent;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Where the rows that came later are removed on their way into a table.
 *
 * @param at where they are removed
 * @param timed where they have the times that decide it, which may be further on
 */
record Cut(Point at, Point timed, Visibility visibility) {
    /** The cuts on the way to the end of a table, in order. */
    static List<Cut> before(BoundTable table, Times times) {
        List<Cut> cuts = new ArrayList<>(
                table.from().map(parent -> before(parent, times)).orElse(List.of()));
        if (cuts.isEmpty()
                || table.from()
                        .filter(parent -> !clockOf(parent.shape()).equals(clockOf(table.start())))
                        .isPresent()) {
            first(table, cuts.isEmpty(), times).ifPresent(cuts::add);
        }
        // A step may make 'known_at' long after the rows have their time.
        if (cuts.stream().noneMatch(cut -> cut.visibility().isStated())) {
            inPlace(Point.within(table), times)
                    .filter(cut -> cut.visibility().isStated())
                    .findFirst()
                    .ifPresent(cuts::add);
        }
        return cuts;
    }

    /** @param uncut whether the rows come from their files with no cut on the way */
    private static Optional<Cut> first(BoundTable table, boolean uncut, Times times) {
        List<Point> route = uncut ? Point.end(table).route() : Point.within(table);
        List<Point> alone = route.stream()
                .takeWhile(Point::isRowWise)
                .filter(point -> point.table().name().equals(table.name()))
                .toList();
        // Steps may correct the times, so the last version counts; but not if it is the bucket of a summary.
        Comparator<Cut> byStep = Comparator.comparingInt(cut -> cut.at().steps());
        return inPlace(alone, times)
                .max(Comparator.comparing((Cut cut) -> cut.visibility().isStated())
                        .thenComparing(summarises(table) ? byStep.reversed() : byStep))
                .or(() -> inPlace(Point.within(table), times)
                        .findFirst()
                        .map(cut -> uncut && cut.timed().shape().order().sources() == 1
                                ? new Cut(route.get(0), cut.timed(), cut.visibility())
                                : cut));
    }

    private static Stream<Cut> inPlace(List<Point> points, Times times) {
        return points.stream()
                .flatMap(
                        point -> point.visibility(times).map(visibility -> new Cut(point, point, visibility)).stream());
    }

    private static boolean summarises(BoundTable table) {
        return table.steps().stream()
                .anyMatch(step ->
                        step.step().trace(Lineage.NONE, other -> Lineage.NONE).summarised());
    }

    private static List<Optional<String>> clockOf(Shape shape) {
        return Stream.of(shape.roles().time(), shape.roles().knownAt())
                .map(role -> role.map(name -> Sql.fold(name.value())))
                .toList();
    }

    /** Whether the later rows are gone before any step can show them to another row. */
    boolean isInTime() {
        return at.route().stream().allMatch(Point::isRowWise);
    }

    /** Removes the rows that were not known at a time. One with no time stays. */
    Table apply(Planning planning, Table rows, long time) {
        return at.is(timed) ? byTime(planning, rows, time) : byOrigin(planning, rows, time);
    }

    /** Parts that lose no row are left as they are, so the tasks that read them are shared with the other cut-offs. */
    private Table byTime(Planning planning, Table rows, long time) {
        TimedRows indexed = TimedRows.of(planning, rows, visibility);
        List<Part> parts = new ArrayList<>();
        for (int i = 0; i < rows.parts().size(); i++) {
            Part part = rows.parts().get(i);
            Extent extent = indexed.extents().get(i);
            if (extent.rows() == 0 || extent.last() <= time) {
                parts.add(part);
            } else if (extent.first() <= time || extent.untimed() > 0) {
                parts.add(part.map(
                        query -> query.where("coalesce(" + indexed.time() + " <= " + Sql.bigint(time) + ", true)")));
            }
        }
        return new Table(rows.shape(), parts, rows.layout());
    }

    /** The rows have no time yet, so they are known by their file and their place in it. */
    private Table byOrigin(Planning planning, Table rows, long time) {
        List<Column> origin = rows.shape().order().origin();
        List<String> keys = origin.stream().map(Column::sql).toList();
        Table later = timed.whole(planning)
                .map(
                        Shape.of(origin, RowOrder.BY_VALUE),
                        query -> query.where(TimedRows.time(visibility) + " > " + Sql.bigint(time))
                                .select(keys));
        List<Part> parts = Pairing.pair(
                planning,
                rows,
                keys,
                later,
                keys,
                (left, right) ->
                        Query.of("SELECT * FROM ({}) ANTI JOIN ({}) USING ({})", left, right, Column.list(origin)));
        return new Table(rows.shape(), parts, Table.Layout.LOOSE);
    }
}
