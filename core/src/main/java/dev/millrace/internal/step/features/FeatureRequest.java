package dev.millrace.internal.step.features;

import dev.millrace.error.MillraceException;
import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.base.error.SourceText;
import dev.millrace.internal.base.text.NameSuggestions;
import dev.millrace.internal.plan.JoinKey;
import dev.millrace.internal.plan.Schema;
import dev.millrace.internal.plan.time.WindowBound;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.SqlType;
import dev.millrace.result.SourceLocation;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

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
        Map<String, List<JoinKey.Bound>> keys = new HashMap<>();
        for (BoundFeature.Windowed leaf : feature.leaves()) {
            keys.put(leaf.name(), Lists.map(leaf.keys(), key -> bind(leaf, key, queryRows, place)));
        }
        return new FeatureRequest(feature, new Column(column, feature.value().type()), evaluationTime, label, keys);
    }

    boolean isLabel() {
        return label.isPresent();
    }

    /** The columns of the query rows that are matched with keys of events. */
    List<Column> queryKeys() {
        return Lists.flatMap(keys.values(), pairs -> Lists.map(pairs, JoinKey.Bound::left));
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

    private static JoinKey.Bound bind(
            BoundFeature.Windowed leaf, FeatureSource.Key key, Schema queryRows, SourceLocation place) {
        Column left = queryKey(leaf, key.names().left(), queryRows, place);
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
