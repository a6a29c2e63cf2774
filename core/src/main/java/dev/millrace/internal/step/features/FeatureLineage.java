package dev.millrace.internal.step.features;

import dev.millrace.internal.expr.TypedExpression;
import dev.millrace.internal.plan.BoundTable;
import dev.millrace.internal.plan.JoinKey;
import dev.millrace.internal.plan.Lineage;
import dev.millrace.internal.plan.time.TimeColumn;
import dev.millrace.internal.sql.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Traces features down to the columns of the tables that they read. */
record FeatureLineage(Function<BoundTable, Lineage> tables) {
    /** The lineage of the query rows, with the requested columns added. */
    Lineage adding(List<FeatureRequest> requests, TimeColumn timeColumn, Lineage queryRows) {
        Lineage lineage = queryRows;
        for (FeatureRequest one : requests) {
            List<String> queryColumns = Stream.concat(
                            Stream.of(timeColumn.column()),
                            one.keys().values().stream().flatMap(List::stream).map(JoinKey.Bound::left))
                    .map(Column::name)
                    .toList();
            Set<Lineage.Mark> inputs = Lineage.union(lineage.of(queryColumns), marks(one.feature()));
            lineage = one.label().isPresent()
                    ? lineage.withLabel(one.column().name(), inputs)
                    : lineage.with(one.column().name(), inputs);
        }
        return lineage;
    }

    /** A feature that reads a label does not become a label itself, since it may see only labels that are already known. */
    private Set<Lineage.Mark> marks(BoundFeature feature) {
        return feature.allLeaves().stream()
                .flatMap(leaf -> ofEvents(leaf).stream())
                .filter(mark -> !(mark instanceof Lineage.Label))
                .collect(Collectors.toSet());
    }

    private Set<Lineage.Mark> ofEvents(BoundFeature.Windowed leaf) {
        if (!(leaf.events() instanceof EventTable events)) {
            return Set.of();
        }
        Stream<TypedExpression> expressions = Stream.concat(
                leaf.where().stream(),
                leaf.aggregates().values().stream().flatMap(aggregate -> aggregate.expressions().stream()));
        List<Column> read = new ArrayList<>(events.visibility().reads());
        leaf.keys().forEach(key -> read.add(key.column()));
        expressions.forEach(expression -> read.addAll(expression.reads()));
        return tables.apply(events.table()).across(Column.names(read));
    }
}
