package dev.millrace.internal.step.features;

import static java.util.Objects.requireNonNull;

import dev.millrace.error.MillraceException;
import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.base.error.SourceText;
import dev.millrace.internal.base.text.NameSuggestions;
import dev.millrace.internal.plan.BoundTable;
import dev.millrace.internal.plan.JoinKey;
import dev.millrace.internal.plan.Lineage;
import dev.millrace.internal.plan.Schema;
import dev.millrace.internal.plan.time.WindowBound;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.Sql;
import dev.millrace.internal.sql.SqlType;
import dev.millrace.result.SourceLocation;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * A feature or a label that a point-in-time join adds as a column.
 *
 * @param label present for a label
 * @param keys for each feature under this one that reads events, by name, how its keys match those of the rows
 */
record FeatureRequest(
        BoundFeature feature,
        Column column,
        EvaluationTime evaluationTime,
        Optional<LabelSpan> label,
        Map<String, List<JoinKey.Bound>> keys) {
    static FeatureRequest of(
            BoundFeature feature,
            String column,
            EvaluationTime evaluationTime,
            Optional<LabelSpan> label,
            Schema queryRows,
            SourceLocation place) {
        return of(feature, column, evaluationTime, label, queryRows, Map.of(), place);
    }

    /** @param renamed by the folded name of a key, the column of the rows that stands in for it */
    static FeatureRequest of(
            BoundFeature feature,
            String column,
            EvaluationTime evaluationTime,
            Optional<LabelSpan> label,
            Schema queryRows,
            Map<String, String> renamed,
            SourceLocation place) {
        Map<String, List<JoinKey.Bound>> keys = new HashMap<>();
        for (BoundFeature.Windowed leaf : feature.leaves()) {
            keys.put(leaf.name(), Lists.map(leaf.keys(), key -> bind(leaf, key, queryRows, renamed, place)));
        }
        return new FeatureRequest(feature, new Column(column, feature.value().type()), evaluationTime, label, keys);
    }

    boolean isLabel() {
        return label.isPresent();
    }

    /** The columns of the query rows that it reads, besides their time: their keys, and what any barriers are made of. */
    List<Column> queryColumns() {
        List<Column> ofBarriers = feature instanceof BoundFeature.Windowed leaf
                ? leaf.reach().barriers().map(Barriers::reads).orElse(List.of())
                : List.of();
        return Lists.concat(Lists.flatMap(keys.values(), pairs -> Lists.map(pairs, JoinKey.Bound::left)), ofBarriers);
    }

    /** By the folded name of a key, the column that stands in for it, where that has another name. */
    Map<String, String> renamedKeys() {
        Map<String, String> renamed = new HashMap<>();
        for (BoundFeature.Windowed leaf : feature.leaves()) {
            List<JoinKey.Bound> bound = requireNonNull(keys.get(leaf.name()));
            for (int i = 0; i < bound.size(); i++) {
                String key = leaf.keys().get(i).names().left().value();
                if (!bound.get(i).left().isNamed(key)) {
                    renamed.put(Sql.fold(key), bound.get(i).left().name());
                }
            }
        }
        return renamed;
    }

    /** The name of the feature, or for a label that has none, of its events. */
    String reads() {
        boolean isUnnamed = feature.column().isReserved();
        return isUnnamed && feature instanceof BoundFeature.Windowed span
                ? span.events().name()
                : feature.name();
    }

    /** An instant no earlier than the latest on which the value depends. */
    WindowBound furthest() {
        return label.map(span -> span.end().plus(1)).orElse(evaluationTime.bound());
    }

    /** The lineage of the query rows, with this column added. */
    Lineage trace(Lineage queryRows, Column time, Function<BoundTable, Lineage> tables) {
        FeatureLineage events = new FeatureLineage(feature, tables);
        Set<Lineage.Mark> asked = Lineage.indirect(queryRows.of(Column.names(Lists.plus(queryColumns(), time))));
        Set<Lineage.Mark> inputs = Lineage.union(asked, events.marks());
        if (!isLabel()) {
            return queryRows.with(column.name(), inputs);
        }
        Lineage labelled = queryRows.withLabel(column.name(), inputs);
        return events.readsLabelsTooSoon()
                ? labelled.with(
                        column.name(), Lineage.union(labelled.of(column.name()), Set.of(Lineage.Label.OF_ANOTHER_TIME)))
                : labelled;
    }

    private static JoinKey.Bound bind(
            BoundFeature.Windowed leaf,
            FeatureSource.Key key,
            Schema queryRows,
            Map<String, String> renamed,
            SourceLocation place) {
        SourceText asked = key.names().left();
        Column left = queryKey(
                leaf, asked.with(renamed.getOrDefault(Sql.fold(asked.value()), asked.value())), queryRows, place);
        Column right = key.column();
        // A series keeps its keys under names of its own, which would mean nothing in a message.
        Column shown = new Column(key.names().right().value(), right.type(), right.remark());
        SqlType type = JoinKey.bind(left, shown, leaf.events().name(), place).type();
        return new JoinKey.Bound(left, right, type);
    }

    private static Column queryKey(BoundFeature feature, SourceText key, Schema queryRows, SourceLocation place) {
        String user = feature.column().isReserved() ? "the label" : "the feature '" + feature.name() + "'";
        return Column.find(queryRows.columns(), key.value())
                .orElseThrow(() -> MillraceException.mistake(
                        place,
                        user + " goes by '" + key + "', but this table has no such column. "
                                + NameSuggestions.hint(key.value(), Column.names(queryRows.columns()))));
    }
}
