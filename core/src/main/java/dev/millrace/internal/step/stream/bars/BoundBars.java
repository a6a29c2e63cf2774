package dev.millrace.internal.step.stream.bars;

import dev.millrace.internal.aggregate.AggregateInput;
import dev.millrace.internal.aggregate.Fold;
import dev.millrace.internal.aggregate.KernelCallDeduplicator;
import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.base.error.SourceText;
import dev.millrace.internal.expr.TypedExpression;
import dev.millrace.internal.plan.BindingScope;
import dev.millrace.internal.plan.BoundStep;
import dev.millrace.internal.plan.BoundTable;
import dev.millrace.internal.plan.Lineage;
import dev.millrace.internal.plan.PlannedTable;
import dev.millrace.internal.plan.PlanningContext;
import dev.millrace.internal.plan.RowWiseStep;
import dev.millrace.internal.plan.Schema;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.Query;
import dev.millrace.internal.sql.SelectList;
import dev.millrace.internal.sql.Sql;
import dev.millrace.internal.sql.SqlType;
import dev.millrace.internal.sql.TimeSql;
import dev.millrace.internal.step.stream.ArrivalTime;
import dev.millrace.internal.step.stream.BoundStream;
import dev.millrace.internal.step.stream.BuiltInStream;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * Bars as three steps, of which only the second has tasks.
 *
 * @param before adds to each event what the stream reads of it
 * @param after turns the results of the folds into the summaries
 */
public record BoundBars(RowWiseStep before, BoundStream stream, RowWiseStep after, BarSummaries summaries)
        implements BoundStep {
    static BoundBars of(
            SourceText name,
            BigDecimal every,
            TypedExpression amount,
            BarSummaries summaries,
            BindingScope scope,
            Schema input) {
        KernelCallDeduplicator calls = new KernelCallDeduplicator();
        List<String> aggregates = summaries.finished(calls);
        List<Fold> folds = calls.folds();

        SqlType exact = SqlType.decimal(38, amount.type().scale());
        Column total = new Column(Sql.RESERVED + "bar_amount", amount.type().isReal() ? SqlType.DOUBLE : exact);
        Map<Column, String> added =
                new LinkedHashMap<>(Map.of(total, total.type().cast(amount.sql())));
        List<Column> inputs = new ArrayList<>();
        for (AggregateInput each : calls.inputs()) {
            int number = inputs.size();
            boolean readsValues = folds.stream().anyMatch(fold -> fold.readsValuesOf(number));
            inputs.add(BarColumns.input(number, each.encoding(), readsValues));
            added.put(inputs.get(number), BarColumns.encodedInput(each, readsValues));
        }
        RowWiseStep before = adding(added, Lists.plus(summaries.ofEvents(), amount), input);

        Column knownAt = ArrivalTime.of(input, scope.times()).isEmpty()
                ? null
                : withoutLocalTime(input.column(input.roles().knownAt().orElseThrow()));
        BarStream bars = new BarStream(every.toPlainString(), total, inputs, folds, knownAt);
        BoundStream stream = new BoundStream(new BuiltInStream(name, bars), Optional.empty(), scope, before.schema());
        List<Object> definition = List.of(every, amount.sql(), stream.keys());
        Schema emitted =
                stream.schema().withProvenance(stream.schema().provenance().inBars(definition, summaries.ofWholeBar()));
        return new BoundBars(before, stream, finishing(emitted, bars, aggregates, summaries, scope.times()), summaries);
    }

    private static Column withoutLocalTime(Column time) {
        SqlType instants = time.type().hasNanos() ? SqlType.INSTANT_NANOS : SqlType.INSTANT;
        return new Column(time.name(), time.type().equals(SqlType.DATE) ? SqlType.DATE : instants);
    }

    private static RowWiseStep adding(Map<Column, String> added, List<TypedExpression> expressions, Schema input) {
        Schema schema = input.plus(List.copyOf(added.keySet()));
        SelectList items = SelectList.of(schema.physicalColumns(), added);
        return new RowWiseStep(schema, rows -> rows.project(items).withProbes(input.probes(expressions, rows)));
    }

    private static RowWiseStep finishing(
            Schema emitted, BarStream bars, List<String> aggregates, BarSummaries summaries, TimeSql times) {
        List<Column> columns =
                new ArrayList<>(Lists.filter(emitted.columns(), Predicate.not(bars.outputs()::contains)));
        Map<Column, String> values = new HashMap<>();
        summaries.values().forEach((name, value) -> {
            if (Column.find(columns, name.value()).isPresent()) {
                throw name.mistake("the bars already have a column '" + name + "'. Give the summary another name.");
            }
            Column column = new Column(name.value(), value.type());
            columns.add(column);
            values.put(column, value.sql());
        });
        Column time = emitted.column(emitted.roles().time().orElseThrow());
        Column knownAt = bars.knownAt();
        if (knownAt != null) {
            // A date with no known_at is visible when it ends, which an earlier event's known_at must not bring
            // forward.
            String latest = BarStream.latestKnown(knownAt).sql();
            values.put(
                    emitted.column(emitted.roles().knownAt().orElseThrow()),
                    time.type().equals(SqlType.DATE)
                            ? "CASE WHEN " + knownAt.sql() + " IS NOT NULL THEN " + latest + " END"
                            : latest);
        }
        Schema schema = emitted.withColumns(columns);
        String asOf = BarSummaries.AS_OF.as(TimeSql.fromNanos(times.toNanos(time.sql(), time.type())));
        List<String> inner = Lists.concat(List.of(Column.list(emitted.physicalColumns()), asOf), aggregates);
        List<String> outer =
                Lists.map(schema.physicalColumns(), column -> column.as(values.getOrDefault(column, column.sql())));
        return RowWiseStep.changing(schema, values.keySet(), rows -> {
            Query aggregated = rows.select(inner);
            return aggregated
                    .select(outer)
                    .withProbes(emitted.probes(summaries.values().values(), aggregated));
        });
    }

    @Override
    public Schema schema() {
        return after.schema();
    }

    @Override
    public PlannedTable plan(PlanningContext planning, PlannedTable input) {
        return after.plan(stream.plan(planning, before.plan(input)));
    }

    @Override
    public Lineage trace(Lineage input, Function<BoundTable, Lineage> tables) {
        return summaries.trace(input.chosenBy(input.anything()).leaving(schema().columns(), input.anything()), input);
    }
}
