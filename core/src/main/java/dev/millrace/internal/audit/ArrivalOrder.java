package dev.millrace.internal.audit;

import dev.millrace.error.MillraceException;
import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.expr.SortKey;
import dev.millrace.internal.pipeline.BoundPipeline;
import dev.millrace.internal.plan.Blocks;
import dev.millrace.internal.plan.BoundTable;
import dev.millrace.internal.plan.JoinDistribution;
import dev.millrace.internal.plan.Part;
import dev.millrace.internal.plan.PlannedTable;
import dev.millrace.internal.plan.PlanningContext;
import dev.millrace.internal.plan.RangeSort;
import dev.millrace.internal.plan.Schema;
import dev.millrace.internal.plan.time.EventVisibility;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.Query;
import dev.millrace.internal.sql.Sql;
import dev.millrace.internal.sql.SqlType;
import dev.millrace.internal.step.map.MapStep;
import dev.millrace.internal.step.verbs.UnionAll;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Sorts the rows of a table that is read into the order in which a server would have got them. A row arrives at the first instant
 * at which any feature could see it, and rows that arrive together keep the order of their files.
 *
 * @param sources the tables that features read
 */
record ArrivalOrder(BoundPipeline pipeline, PlanningContext planning, List<BoundTable> sources) {
    /** In nanoseconds. A row that has no time, or that a step leaves out before it has one, arrives before all others. */
    static final Column ARRIVAL = new Column(Sql.RESERVED + "arrival", SqlType.BIGINT);

    /** Stored rows, part after part in order, with the columns that the table has when it is read, and then {@link #ARRIVAL}. */
    PlannedTable sort(BoundTable read) {
        Predicate<List<StepOutput>> startsHere =
                route -> route.get(0).table().name().equals(read.name());
        List<StepOutput> timed = routes().stream()
                .filter(startsHere)
                .flatMap(route -> lastTimed(route).stream())
                .toList();
        boolean isTimedTooLate = sources.stream()
                .map(source -> StepOutput.end(source).route())
                .anyMatch(startsHere.and(route -> lastTimed(route).isEmpty()));
        if (isTimedTooLate || timed.isEmpty()) {
            throw MillraceException.mistake("the events of '" + read.name()
                    + "' get their time only after a join or a union, so they cannot be replayed in order of arrival."
                    + " Give them a 'time' before that step.");
        }
        Schema start = read.start();
        Schema schema = start.withOrder(start.order().arrangedBy(List.of(SortKey.ascending(ARRIVAL))));
        PlannedTable rows = new StepOutput(read, 0).whole(planning);
        boolean isAsRead = timed.stream().flatMap(one -> one.route().stream()).allMatch(one -> one.steps() == 0);
        PlannedTable arriving = isAsRead ? byOwnColumns(rows, timed, schema) : byOrigin(rows, timed, schema);
        List<Column> columns = Lists.plus(start.columns(), ARRIVAL);
        List<Part> sorted =
                Part.mapAll(RangeSort.sort(planning, arriving), query -> query.select(Column.list(columns)));
        return Blocks.store(planning, "sort", new PlannedTable(Schema.of(columns), sorted, PlannedTable.Layout.STABLE));
    }

    /** The routes to the sources, and to each table that a union on a route adds. */
    private List<List<StepOutput>> routes() {
        Map<String, List<StepOutput>> routes = new LinkedHashMap<>();
        Deque<BoundTable> pending = new ArrayDeque<>(sources);
        for (BoundTable table = pending.poll(); table != null; table = pending.poll()) {
            List<StepOutput> route = StepOutput.end(table).route();
            if (routes.putIfAbsent(table.name(), route) == null) {
                for (StepOutput output : route) {
                    if (output.steps() > 0 && output.lastStep().step() instanceof UnionAll union) {
                        pending.add(union.other());
                    }
                }
            }
        }
        return List.copyOf(routes.values());
    }

    /** Steps may make or correct the times, so this takes their last version while each row is still one that was read. */
    private Optional<StepOutput> lastTimed(List<StepOutput> route) {
        List<StepOutput> timed = route.stream()
                .takeWhile(this::keepsRows)
                .filter(output -> output.visibility(planning.times()).isPresent())
                .toList();
        return timed.stream()
                .max(Comparator.comparing(
                                (StepOutput output) -> visibility(output).isStated())
                        .thenComparing(timed::indexOf));
    }

    private boolean keepsRows(StepOutput output) {
        if (output.steps() == 0) {
            return true;
        }
        boolean isMap = pipeline.stepsOf(output.table()).stream()
                .anyMatch(step -> step.label().equals(output.lastStep().label()) && step.written() instanceof MapStep);
        return (output.isRowWise() || isMap) && output.schema().order().isOfOneSource();
    }

    private PlannedTable byOwnColumns(PlannedTable rows, List<StepOutput> timed, Schema schema) {
        String first = "least(" + String.join(", ", Lists.distinct(Lists.map(timed, this::arrival))) + ")";
        return rows.select(schema, items(schema, first));
    }

    /** For times that steps make. They find their way back by the row's file and number. */
    private PlannedTable byOrigin(PlannedTable rows, List<StepOutput> timed, Schema schema) {
        List<Column> origin = schema.order().origin();
        List<String> keys = Lists.map(origin, Column::sql);
        List<Part> parts = Lists.flatMap(timed, output -> {
            List<String> items = Lists.plus(keys, ARRIVAL.as(arrival(output)));
            return Part.mapAll(output.whole(planning).parts(), query -> query.select(items));
        });
        PlannedTable arrivals = PlannedTable.unordered(Schema.of(Lists.plus(origin, ARRIVAL)), parts);
        String sql = "SELECT * FROM ({}) LEFT JOIN (SELECT {}, {} FROM ({}) GROUP BY ALL) USING ({})";
        String using = Column.list(origin);
        String first = ARRIVAL.as("min(" + ARRIVAL.sql() + ")");
        List<Part> joined = JoinDistribution.pair(
                planning,
                rows,
                keys,
                arrivals,
                keys,
                (left, right) -> Query.of(sql, left, using, first, right, using).select(items(schema, ARRIVAL.sql())));
        return PlannedTable.unordered(schema, joined);
    }

    private static List<String> items(Schema schema, String arrival) {
        String known = ARRIVAL.as("coalesce(" + arrival + ", " + Sql.bigint(Long.MIN_VALUE) + ")");
        return Lists.map(schema.physicalColumns(), column -> column.equals(ARRIVAL) ? known : column.sql());
    }

    private String arrival(StepOutput output) {
        return TimeIndexedTable.time(visibility(output));
    }

    private EventVisibility visibility(StepOutput output) {
        return output.visibility(planning.times()).orElseThrow();
    }
}
