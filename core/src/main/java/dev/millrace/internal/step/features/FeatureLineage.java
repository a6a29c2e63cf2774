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
    /** The lineage of the rows that ask, with the columns that they asked for. */
    Lineage adding(List<FeatureRequest> wanted, TimeColumn clock, Lineage asking) {
        Lineage lineage = asking;
        for (FeatureRequest one : wanted) {
            List<String> asked = Stream.concat(
                            Stream.of(clock.column()),
                            one.keys().values().stream().flatMap(List::stream).map(JoinKey.Bound::left))
                    .map(Column::name)
                    .toList();
            Set<Lineage.Mark> inputs = Lineage.union(lineage.of(asked), marks(one.feature()));
            lineage = one.label().isPresent()
                    ? lineage.withLabel(one.column().name(), inputs)
                    : lineage.with(one.column().name(), inputs);
        }
        return lineage;
    }

    /** A feature of a label is no label: it must not see one before that is known. */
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
