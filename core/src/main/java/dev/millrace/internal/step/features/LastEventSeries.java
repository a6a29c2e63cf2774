package dev.millrace.internal.step.features;

import dev.millrace.internal.expr.Expression;
import dev.millrace.internal.expr.ExpressionSizeLimit;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * A feature whose series is an expression over the last event of each instant, such as a mid price over quotes. Features
 * of that series can read the table itself, so the series is never stored.
 */
record LastEventSeries(EventTable table, List<FeatureSource.Key> keys, Expression value) {
    /** An expression that uses an input many times, over inputs that do the same, would grow without bound. */
    private static final int MAX_NODES = 200;

    static Optional<LastEventSeries> of(EventTable table, List<FeatureSource.Key> keys, Expression value) {
        return table.visibility().isOnTime() && ExpressionSizeLimit.of(value, column -> 1) <= MAX_NODES
                ? Optional.of(new LastEventSeries(table, keys, value))
                : Optional.empty();
    }

    /** The series of an expression over features, if each of them has such a series and all read the same events. */
    static Optional<LastEventSeries> of(Expression value, List<BoundFeature> inputs) {
        Map<String, Expression> values = new HashMap<>();
        Set<List<Object>> sources = new HashSet<>();
        for (BoundFeature input : inputs) {
            if (input.lastEventSeries().isEmpty()) {
                return Optional.empty();
            }
            LastEventSeries each = input.lastEventSeries().get();
            values.put(input.name(), each.value());
            sources.add(List.of(each.table().name(), FeatureSource.Key.identity(each.keys())));
        }
        if (sources.size() != 1 || !value.hasOnlyPlainNames()) {
            return Optional.empty();
        }
        LastEventSeries first = inputs.get(0).lastEventSeries().orElseThrow();
        return of(first.table(), first.keys(), value.replacing(values));
    }
}
