package dev.millrace.internal.step.features;

import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.base.error.SourceText;
import dev.millrace.internal.expr.TypedExpression;
import dev.millrace.internal.plan.JoinKey;
import dev.millrace.internal.plan.Schema;
import dev.millrace.internal.plan.time.TimeExtent;
import dev.millrace.internal.plan.time.WindowBound;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.Sql;
import dev.millrace.internal.sql.SqlType;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Describes the instants at which a feature's value can change, which are the events of its series.
 *
 * @param inputs the timelines of this feature's inputs
 * @param keys each in a column that is named as in the query rows
 */
record SeriesTimeline(BoundFeature feature, List<SeriesTimeline> inputs, List<FeatureSource.Key> keys) {
    /** The first time at which the feature has the event's value, and so the time at which it is evaluated. */
    static final Column CHANGE = TimeExtent.TIME;

    /** The first time at which an inclusive feature sees the event: its {@link #CHANGE}, or the nanosecond before. */
    static final Column VISIBLE = new Column(Sql.RESERVED + "visible", SqlType.BIGINT);

    /** The start of the period that the event stands for. Without one, this is within a nanosecond of its change. */
    static final Column START = new Column(Sql.RESERVED + "start", SqlType.BIGINT);

    static final List<Column> TIMES = List.of(CHANGE, VISIBLE, START);

    /** @param from where the feature is named as a series */
    static SeriesTimeline of(BoundFeature feature, SourceText from) {
        if (feature instanceof BoundFeature.Windowed windowed) {
            Map<String, FeatureSource.Key> keys = new LinkedHashMap<>();
            for (FeatureSource.Key key : windowed.keys()) {
                String name = key.names().left().value();
                keys.putIfAbsent(Sql.fold(name), key.renamed(name));
            }
            return new SeriesTimeline(feature, List.of(), List.copyOf(keys.values()));
        }
        Map<Object, SeriesTimeline> distinct = new LinkedHashMap<>();
        for (BoundFeature input : BoundFeature.atSameInstant(((BoundFeature.Derived) feature).inputs())) {
            if (input instanceof BoundFeature.Windowed
                    || (!input.timing().isNone() && !input.leaves().isEmpty())) {
                distinct.computeIfAbsent(source(input), unused -> of(input, from));
            }
        }
        List<SeriesTimeline> inputs = List.copyOf(distinct.values());
        SeriesTimeline widest = inputs.stream()
                .max(Comparator.comparingInt(input -> input.keys.size()))
                .orElseThrow(() -> from.mistake("'" + feature.name() + "' reads no events, so it is not a series."));
        List<FeatureSource.Key> keys = new ArrayList<>(widest.keys);
        for (SeriesTimeline input : inputs) {
            for (FeatureSource.Key key : input.keys) {
                Column same = Column.find(columns(keys), key.column().name())
                        .orElseThrow(() -> from.mistake("'" + feature.name() + "' is not a series, because '"
                                + widest.feature.name() + "' and '" + input.feature.name()
                                + "' go by different keys. Give one of them a 'by' that holds the other's."));
                int index = columns(keys).indexOf(same);
                JoinKey.Bound both = JoinKey.bind(same, key.column(), input.feature.name(), from.place());
                keys.set(index, new FeatureSource.Key(keys.get(index).names(), new Column(same.name(), both.type())));
            }
        }
        return new SeriesTimeline(feature, inputs, List.copyOf(keys));
    }

    List<Column> keyColumns() {
        return columns(keys);
    }

    Schema schema() {
        return Schema.of(Lists.concat(columns(keys), TIMES));
    }

    /** Whether every event is visible from an instant, such as the end of its period, rather than after it. */
    boolean isFromEnds() {
        return feature.timing().every().isPresent()
                || (feature instanceof BoundFeature.Windowed windowed
                        ? windowed.inclusive() || windowed.events().visibility().isFromEnds()
                        : inputs.stream().allMatch(SeriesTimeline::isFromEnds));
    }

    /** Whether every event is visible after an instant. A series may also have events of both kinds. */
    boolean isAfterInstants() {
        return feature.timing().every().isEmpty()
                && (feature instanceof BoundFeature.Windowed windowed
                        ? !windowed.inclusive()
                                && windowed.events().visibility().isAfterInstants()
                        : inputs.stream().allMatch(SeriesTimeline::isAfterInstants));
    }

    boolean isEndless() {
        return feature.timing().every().isPresent()
                || (feature instanceof BoundFeature.Windowed windowed
                        && windowed.events() instanceof FeatureSeries series
                        && series.isEndless())
                || inputs.stream().anyMatch(SeriesTimeline::isEndless);
    }

    /** A value that is equal for features that are sure to have the same events. */
    private static Object source(BoundFeature feature) {
        if (!(feature instanceof BoundFeature.Windowed leaf)
                || !feature.timing().isNone()) {
            return feature.name();
        }
        Object keys = FeatureSource.Key.identity(leaf.keys());
        Optional<String> where = leaf.where().map(TypedExpression::sql);
        return List.of(leaf.events().name(), where, keys, leaf.window(WindowBound.NOW), leaf.inclusive());
    }

    private static List<Column> columns(List<FeatureSource.Key> keys) {
        return Lists.map(keys, FeatureSource.Key::column);
    }
}
