package dev.millrace.internal.report;

import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.plan.BoundStep;
import dev.millrace.internal.plan.BoundTable;
import dev.millrace.internal.plan.Lineage;
import dev.millrace.internal.plan.Schema;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.SqlType;
import dev.millrace.internal.step.features.AddedColumn;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.stream.IntStream;

/**
 * The rows of a table that has features, and labels or a split. Any of those may come from a table that it is {@code from}.
 *
 * @param after the step whose rows these are, if the table's last lacks some of the columns
 */
record TrainingSet(
        BoundTable rows, Optional<String> after, List<Column> features, List<Column> labels, boolean isSplit) {
    static final Column SPLIT = new Column("split", SqlType.TEXT);

    /** Nothing if the table's own steps add no feature, label or split, since its parent's section then shows them. */
    static Optional<TrainingSet> of(BoundTable table) {
        boolean splits = !table.start().labelContext().isSplit()
                && table.steps().stream()
                        .anyMatch(step -> step.step().schema().labelContext().isSplit());
        if (!splits && addedBy(table).isEmpty()) {
            return Optional.empty();
        }
        return IntStream.iterate(table.steps().size(), steps -> steps > 0, steps -> steps - 1)
                .mapToObj(steps -> after(table, steps))
                .filter(set -> !set.features.isEmpty() && (set.isSplit || !set.labels.isEmpty()))
                .reduce(BinaryOperator.maxBy(
                        Comparator.comparingInt(TrainingSet::size).thenComparingInt(TrainingSet::roleColumns)));
    }

    private static TrainingSet after(BoundTable table, int steps) {
        Schema schema = table.after(steps).schema();
        List<AddedColumn> present = addedSoFar(table.after(steps));
        List<Column> labels =
                Lists.distinct(Lists.map(Lists.filter(present, AddedColumn::isLabel), AddedColumn::column));
        return new TrainingSet(
                table.after(steps),
                steps == table.steps().size()
                        ? Optional.empty()
                        : Optional.of(table.steps().get(steps - 1).label()),
                Lists.filter(
                        Lists.distinct(Lists.map(present, AddedColumn::column)), column -> !labels.contains(column)),
                labels,
                schema.labelContext().isSplit() && schema.columns().contains(SPLIT));
    }

    private int size() {
        return features.size() + labels.size() + (isSplit ? 1 : 0);
    }

    /** The time and the keys tell equal rows apart. Without them, a sample by hash takes all the copies of a row or none. */
    private int roleColumns() {
        return Lists.filter(rows.schema().roles().columns(), rows.schema()::has).size();
    }

    /** The features and labels that a table still has, with the names and types that they have now. */
    private static List<AddedColumn> addedSoFar(BoundTable table) {
        List<AddedColumn> added = table.from().map(TrainingSet::addedSoFar).orElse(List.of());
        for (BoundTable.Labelled labelled : table.steps()) {
            BoundStep step = labelled.step();
            List<AddedColumn> kept = added.stream()
                    .flatMap(one ->
                            successor(one.column(), step).map(now -> new AddedColumn(now, one.isLabel())).stream())
                    .toList();
            added = Lists.concat(kept, AddedColumn.by(step));
        }
        return added;
    }

    /** The column of the same name after a step, or else the only one that the step makes from it, as {@code rename} does. */
    private static Optional<Column> successor(Column column, BoundStep step) {
        List<Column> columns = step.schema().columns();
        return Column.find(columns, column.name()).or(() -> {
            // Unlike other marks, that of a label passes only to columns that are known to be computed from it.
            Lineage traced = step.trace(Lineage.NONE.withLabel(column.name(), Set.of()), other -> Lineage.NONE);
            List<Column> made = Lists.filter(columns, one -> traced.hasOnlyLabels(one.name()));
            return made.size() == 1 ? Optional.of(made.get(0)) : Optional.empty();
        });
    }

    private static List<AddedColumn> addedBy(BoundTable table) {
        return Lists.flatMap(table.steps(), step -> AddedColumn.by(step.step()));
    }
}
