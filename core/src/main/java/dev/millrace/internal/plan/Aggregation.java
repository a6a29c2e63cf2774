package dev.millrace.internal.plan;

import static java.util.stream.Collectors.joining;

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
import java.util.function.Function;
import java.util.stream.Stream;

/** A GROUP BY over a table. If every aggregate can be merged, each batch is pre-aggregated before the shuffle. */
public record Aggregation(List<Column> groups, List<Call> calls) {
    /**
     * One aggregate.
     *
     * @param split how to compute it in two phases, if that is possible */
    public record Call(Column result, TypedExpression whole, Optional<Split> split) {
        /** An aggregate that also merges its own partial results, such as min or sum, over an internal column. */
        public static Call of(String function, Column result, Column of) {
            TypedExpression whole = new TypedExpression(
                    new SourceText("", new SourceLocation("", 0, 0)),
                    function + "(" + of.sql() + ")",
                    of.type(),
                    List.of(of),
                    List.of());
            return new Call(
                    result,
                    whole,
                    Optional.of(new Split(Map.of(result, whole.sql()), function + "(" + result.sql() + ")")));
        }
    }

    /**
     * An aggregate in two phases.
     *
     * @param partials the aggregate that gives each column of a partial result
     * @param merge the aggregate over those columns that gives the result
     */
    public record Split(Map<Column, String> partials, String merge) {}

    /** The group columns, then the results. */
    public List<Column> columns() {
        return Stream.concat(groups.stream(), calls.stream().map(Call::result)).toList();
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
        List<String> results = Lists.map(
                calls,
                call -> call.result()
                        .as(call.result()
                                .type()
                                .cast(
                                        inTwoPhases
                                                ? call.split().orElseThrow().merge()
                                                : call.whole().sql())));
        PlannedTable grouped = partitioned.orElseGet(() -> Shuffle.byKeys(
                planning,
                what + ", shuffle",
                inTwoPhases ? partials(planning, what, input, batches) : needed(input),
                groups));
        Schema schema = Schema.of(columns(), RowOrder.BY_VALUE);
        PlannedTable summary = grouped.map(schema, query -> {
            Query result = groupBy(query, results);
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
        List<Part> parts = Lists.map(
                batches, batch -> batch.map(query -> groupBy(query, items).withProbes(probes(query, input.schema()))));
        return Blocks.store(
                planning,
                what + ", each batch",
                new PlannedTable(Schema.of(columns, RowOrder.BY_VALUE), parts, PlannedTable.Layout.UNORDERED));
    }

    /** The input without the columns that no call reads, so that they are not shuffled. */
    private PlannedTable needed(PlannedTable input) {
        List<Column> origin = input.schema().order().origin();
        List<Column> columns = Stream.of(
                        groups.stream(), calls.stream().flatMap(call -> call.whole().reads().stream()), origin.stream())
                .flatMap(Function.identity())
                .distinct()
                .toList();
        return columns.isEmpty()
                ? input
                : input.map(Schema.of(columns, RowOrder.BY_VALUE), query -> query.select(Column.list(columns)));
    }

    /** The groups are sorted, so that the same rows give the same file and later stages find their work cached. */
    private Query groupBy(Query rows, List<String> aggregates) {
        if (groups.isEmpty()) {
            return rows.select(aggregates);
        }
        String keys = Column.list(groups);
        String items = Stream.concat(groups.stream().map(group -> group.as(group.groupValue())), aggregates.stream())
                .collect(joining(", "));
        return Query.of("{} GROUP BY {} ORDER BY {}", rows.select(items), keys, keys);
    }

    private List<ExpressionProbe> probes(Query rows, Schema schema) {
        return schema.probes(Lists.map(calls, Call::whole), rows);
    }
}
