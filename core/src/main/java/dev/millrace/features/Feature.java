package dev.millrace.features;

import dev.millrace.expr.Typed;
import dev.millrace.features.window.Window;
import dev.millrace.plan.KeyPair;
import dev.millrace.sql.Column;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A feature that has been checked. Its value is a column of its name. */
sealed interface Feature {
    String name();

    Typed value();

    default Column column() {
        return new Column(name(), value().type());
    }

    /**
     * Aggregates over a window of events.
     *
     * @param value an expression over the columns of {@code statistics}
     * @param by pairs of an asking column and a column of {@code events}
     * @param length of the window in nanoseconds, or {@link Window#ALL_HISTORY}
     */
    record Windowed(
            String name,
            Typed value,
            Map<Column, Statistic> statistics,
            EventTable events,
            List<KeyPair> by,
            long length,
            boolean inclusive)
            implements Feature {}

    /** An expression over other features at the same time. */
    record Derived(String name, Typed value, List<Feature> inputs) implements Feature {}

    /** These features and all under them, each once and after its inputs. */
    static List<Feature> closure(List<Feature> features) {
        Map<String, Feature> all = new LinkedHashMap<>();
        features.forEach(feature -> collect(feature, all));
        return List.copyOf(all.values());
    }

    static List<Windowed> leaves(List<Feature> features) {
        return closure(features).stream()
                .filter(Windowed.class::isInstance)
                .map(Windowed.class::cast)
                .toList();
    }

    private static void collect(Feature feature, Map<String, Feature> all) {
        if (!all.containsKey(feature.name())) {
            if (feature instanceof Derived derived) {
                derived.inputs().forEach(input -> collect(input, all));
            }
            all.put(feature.name(), feature);
        }
    }
}
