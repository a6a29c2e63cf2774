package dev.millrace.internal.plan;

import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.base.error.SourceText;
import dev.millrace.internal.expr.TypedExpression;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.ExpressionProbe;
import dev.millrace.internal.sql.Query;
import dev.millrace.result.SourceLocation;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A GROUP BY over a table. If every aggregate can be merged, each batch is pre-aggregated before the shuffle. */
public record Aggregation(List<Column> groups, List<Call> calls) {
    /**
     * One aggregate.
     *
     * @param origins those that it reads beside each row's own columns
     * @param split how to compute it in two phases, if that is possible
     */
    public record Call(Column result, TypedExpression whole, List<GroupOrigin> origins, Optional<Split> split) {
        public Call(Column result, TypedExpression whole, Optional<Split> split) {
            this(result, whole, List.of(), split);
        }

        /** An aggregate that also merges its own partial results, such as min or sum, over an internal column. */
        public static Call of(String function, Column result, Column of) {
            SourceText nowhere = new SourceText("", new SourceLocation("", 0, 0));
            String sql = function + "(" + of.sql() + ")";
            TypedExpression whole = new TypedExpression(nowhere, sql, of.type(), List.of(of), List.of());
            return new Call(
                    result, whole, Optional.of(new Split(Map.of(result, sql), function + "(" + result.sql() + ")")));
        }

        /** The select item for the result, over the rows themselves or over their partial results. */
        private String item(boolean ofPartials) {
            return result.as(result.type().cast(ofPartials ? split.orElseThrow().merge() : whole.sql()));
        }
    }

    /**
     * An aggregate in two phases.
     *
     * @param partials the aggregate that gives each column of a partial result
     * @param origins those that the merge reads beside these columns
     * @param merge the aggregate over those columns that gives the result
     */
    public record Split(Map<Column, String> partials, List<GroupOrigin> origins, String merge) {
        public Split(Map<Column, String> partials, String merge) {
            this(partials, List.of(), merge);
        }
    }

    /** The group columns, then the results. */
    public List<Column> columns() {
        return Lists.concat(groups, Lists.map(calls, Call::result));
    }

    /** The columns that the groups and the calls read. */
    public List<Column> inputs() {
        return Lists.union(groups, Lists.flatMap(calls, call -> call.whole().reads()));
    }

    /** One stored row for each group. With no groups there is always one row. */
    public PlannedTable plan(PlanningContext planning, String what, PlannedTable input) {
        return Blocks.store(planning, what, unstored(planning, what, input));
    }

    /** The same rows, with the last stage left as queries. */
    public PlannedTable unstored(PlanningContext planning, String what, PlannedTable input) {
        List<Part> batches = PartBatches.of(input.parts(), 4 * planning.blockRows());
        Optional<PlannedTable> partitioned = batches.size() == 1
                ? Optional.of(new PlannedTable(input.schema(), batches, input.layout()))
                : input.regroupedBy(groups, 2 * planning.blockRows());
        boolean inTwoPhases = partitioned.isEmpty()
                && calls.stream().allMatch(call -> call.split().isPresent());
        List<String> results = Lists.map(calls, call -> call.item(inTwoPhases));
        PlannedTable grouped = partitioned.orElseGet(() -> {
            PlannedTable narrow = inTwoPhases ? partials(planning, what, input, batches) : needed(input);
            return Shuffle.byKeys(planning, what + ", shuffle", narrow, groups);
        });
        Schema schema = Schema.of(columns());
        PlannedTable summary = grouped.map(schema, query -> {
            Query result = groupBy(withOrigins(query, inTwoPhases), results);
            return inTwoPhases ? result : result.withProbes(probes(query, input.schema()));
        });
        return summary.partitionedBy(groups);
    }

    private PlannedTable partials(PlanningContext planning, String what, PlannedTable input, List<Part> batches) {
        List<Column> columns = new ArrayList<>(groups);
        List<String> items = new ArrayList<>();
        calls.forEach(call -> call.split().orElseThrow().partials().forEach((column, sql) -> {
            columns.add(column);
            items.add(column.as(sql));
        }));
        List<Part> parts = Part.mapAll(
                batches, rows -> groupBy(withOrigins(rows, false), items).withProbes(probes(rows, input.schema())));
        return Blocks.store(planning, what + ", each batch", PlannedTable.unordered(Schema.of(columns), parts));
    }

    /** The input without the columns that no call reads, so that they are not shuffled. */
    private PlannedTable needed(PlannedTable input) {
        List<Column> columns = Lists.union(inputs(), input.schema().order().origin());
        return columns.isEmpty() ? input : input.select(Schema.of(columns), Lists.map(columns, Column::sql));
    }

    /** Reads the rows twice if some call needs an origin. A window function would have to hold them all instead. */
    private Query withOrigins(Query rows, boolean arePartials) {
        List<GroupOrigin> origins = Lists.distinct(Lists.flatMap(
                calls, call -> arePartials ? call.split().orElseThrow().origins() : call.origins()));
        if (origins.isEmpty()) {
            return rows;
        }
        Query least = groupBy(rows, Lists.map(origins, origin -> origin.column().as(origin.least())));
        String items = "l.*"
                + Lists.join(origins, "", origin -> ", r." + origin.column().sql());
        return rows.join("INNER", least, sameGroup(), items);
    }

    /** The condition of a join that pairs rows, as {@code l}, with the results of their group, as {@code r}. */
    public String sameGroup() {
        return "true" + Lists.join(groups, "", key -> " AND l.%1$s IS NOT DISTINCT FROM r.%1$s".formatted(key.sql()));
    }

    /** The groups are sorted, so that the same rows give the same file and later stages find their work cached. */
    private Query groupBy(Query rows, List<String> aggregates) {
        if (groups.isEmpty()) {
            return rows.select(aggregates);
        }
        String keys = Column.list(groups);
        List<String> items = Lists.concat(Lists.map(groups, group -> group.as(group.groupValue())), aggregates);
        return Query.of("{} GROUP BY {} ORDER BY {}", rows.select(items), keys, keys);
    }

    private List<ExpressionProbe> probes(Query rows, Schema schema) {
        return schema.probes(Lists.map(calls, Call::whole), rows);
    }
}
