package dev.millrace.internal.step.features;

import dev.millrace.internal.aggregate.BoundAggregate;
import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.expr.TypedExpression;
import dev.millrace.internal.plan.BoundTable;
import dev.millrace.internal.plan.Lineage;
import dev.millrace.internal.plan.time.TimeColumn;
import dev.millrace.internal.sql.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Traces features down to the columns of the tables that they read. */
record FeatureLineage(Function<BoundTable, Lineage> tables) {
    /** The lineage of the query rows, with the requested columns added. */
    Lineage adding(List<FeatureRequest> requests, TimeColumn timeColumn, Lineage queryRows) {
        Lineage lineage = queryRows;
        for (FeatureRequest one : requests) {
            List<String> queryColumns = Column.names(Lists.plus(one.queryKeys(), timeColumn.column()));
            Set<Lineage.Mark> inputs = Lineage.union(lineage.of(queryColumns), marks(one.feature()));
            String name = one.column().name();
            lineage = one.isLabel() ? lineage.withLabel(name, inputs) : lineage.with(name, inputs);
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
        List<Column> read = new ArrayList<>(events.visibility().reads());
        leaf.keys().forEach(key -> read.add(key.column()));
        leaf.where().ifPresent(where -> read.addAll(where.reads()));
        for (BoundAggregate aggregate : leaf.aggregates().values()) {
            read.addAll(Lists.flatMap(aggregate.expressions(), TypedExpression::reads));
        }
        return tables.apply(events.table()).across(Column.names(read));
    }
}
