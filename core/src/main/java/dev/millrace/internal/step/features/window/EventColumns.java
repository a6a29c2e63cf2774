package dev.millrace.internal.step.features.window;

import dev.millrace.internal.aggregate.AggregateInput;
import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.expr.SortKey;
import dev.millrace.internal.plan.time.TimeExtent;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.Query;
import dev.millrace.internal.sql.SqlType;
import dev.millrace.internal.step.features.eval.FeaturePlan;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The columns in which events reach the tasks: keys, time, delay, values, and what breaks ties.
 *
 * @param ties columns of the table of events; none if no aggregate depends on the order
 */
public record EventColumns(FeaturePlan plan, List<SortKey> ties) {
    /** The order of events of equal time, within one task. */
    static final Column SEQUENCE = new Column("sequence", SqlType.BIGINT);

    /** Select items that make these columns from the table of events. */
    public List<String> select(List<String> keys, String nanos, Optional<String> delay, List<AggregateInput> inputs) {
        List<String> items = new ArrayList<>(selectKeys(plan, keys));
        items.add(TimeExtent.TIME.as(nanos));
        delay.ifPresent(sql -> items.add(TimeExtent.DELAY.as(sql)));
        for (int i = 0; i < inputs.size(); i++) {
            items.add(plan.inputColumn(i)
                    .as(inputs.get(i).type().cast(inputs.get(i).sql())));
        }
        for (int i = 0; i < ties.size(); i++) {
            items.add(tie(i).column().as(ties.get(i).column().sql()));
        }
        return items;
    }

    /** Select items for the key columns, of events or of query rows. */
    static List<String> selectKeys(FeaturePlan plan, List<String> sql) {
        return Lists.indexed(
                plan.keyColumns().size(), i -> plan.keyColumns().get(i).as(sql.isEmpty() ? "0" : sql.get(i)));
    }

    List<Column> all() {
        return Stream.of(
                        plan.keyColumns().stream(),
                        plan.late() ? Stream.of(TimeExtent.TIME, TimeExtent.DELAY) : Stream.of(TimeExtent.TIME),
                        IntStream.range(0, plan.inputs().size()).mapToObj(plan::inputColumn),
                        IntStream.range(0, ties.size()).mapToObj(i -> tie(i).column()))
                .flatMap(Function.identity())
                .toList();
    }

    /** @param inOrder whether the rows already come in the order that breaks their ties */
    Query withSequence(Query events, boolean inOrder) {
        if (ties.isEmpty()) {
            return events;
        }
        String order = inOrder ? "" : "ORDER BY " + SortKey.list(Lists.indexed(ties.size(), this::tie));
        return events.select("*, " + SEQUENCE.as("row_number() OVER (" + order + ")"));
    }

    private SortKey tie(int index) {
        return new SortKey(
                new Column("tie" + index, ties.get(index).column().type()),
                ties.get(index).descending());
    }
}
