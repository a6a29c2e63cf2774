package dev.millrace.internal.step.features;

import dev.millrace.internal.aggregate.BoundAggregate;
import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.expr.ExpressionBinder;
import dev.millrace.internal.expr.TypedExpression;
import dev.millrace.internal.plan.time.PeriodMultiples;
import dev.millrace.internal.plan.time.WindowBound;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.step.features.eval.Window;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** A feature that has been bound and type-checked. Its value is a column of its name. */
sealed interface BoundFeature {
    String name();

    /** An expression over {@code as_of()} and the columns of the feature's aggregates or inputs. */
    TypedExpression value();

    FeatureTiming timing();

    /** Present if the value just after an event is an expression over that event alone. */
    Optional<LastEventSeries> lastEventSeries();

    default Column column() {
        return new Column(name(), value().type());
    }

    /**
     * Aggregates over a window of events.
     *
     * @param isOneAggregate whether the value is its only aggregate, with no expression around that
     * @param where which events count
     * @param previous the columns that the aggregates read besides those of the events
     */
    record Windowed(
            String name,
            TypedExpression value,
            FeatureTiming timing,
            Optional<LastEventSeries> lastEventSeries,
            Map<Column, BoundAggregate> aggregates,
            boolean isOneAggregate,
            FeatureSource events,
            List<FeatureSource.Key> keys,
            Optional<TypedExpression> where,
            List<PreviousValue> previous,
            FeatureWindow reach,
            boolean inclusive,
            ExpressionBinder expressions)
            implements BoundFeature {
        Windowed withAggregates(Map<Column, BoundAggregate> others) {
            return new Windowed(
                    name,
                    value,
                    timing,
                    lastEventSeries,
                    others,
                    isOneAggregate,
                    events,
                    keys,
                    where,
                    previous,
                    reach,
                    inclusive,
                    expressions);
        }

        /** The events that are seen at an instant. */
        Window window(WindowBound at) {
            Window window = reach.from(at);
            if (reach instanceof FeatureWindow.Forward) {
                return window;
            }
            int shift = countsItsEnd() ? 1 : 0;
            WindowBound start = window.start();
            if (start != null) {
                // A date is timed at its start, but stays in the window for as long as any of its day does.
                start = events.timeColumn().isDate() ? start.then(PeriodMultiples.DAYS) : start.plus(shift);
            }
            return new Window(start, window.end().plus(shift));
        }

        /** The columns of the events that it reads. */
        List<Column> reads() {
            return Lists.flatMap(arguments(), TypedExpression::reads);
        }

        /** What it evaluates for each event that passes {@code where}. */
        List<TypedExpression> arguments() {
            return Lists.concat(
                    Lists.flatMap(aggregates.values(), BoundAggregate::expressions),
                    Lists.map(previous, PreviousValue::argument));
        }

        /** How late each event is, if any may be. */
        Optional<TypedExpression> delay() {
            return events.visibility().delay(countsItsEnd() || reach instanceof FeatureWindow.Forward);
        }

        /** Whether the window includes its end. That changes nothing where all events are visible from the end of a period. */
        private boolean countsItsEnd() {
            return inclusive && !events.visibility().isFromEnds();
        }
    }

    /** An expression over other features at the same time. */
    record Derived(
            String name,
            TypedExpression value,
            FeatureTiming timing,
            Optional<LastEventSeries> lastEventSeries,
            List<BoundFeature> inputs)
            implements BoundFeature {
        Derived untimed() {
            return new Derived(name, value, FeatureTiming.NONE, Optional.empty(), inputs);
        }
    }

    /** These features and those under them, each once and after its inputs. Only the inputs of those that pass {@code opens} are followed. */
    private static List<BoundFeature> closure(List<BoundFeature> features, Predicate<Derived> opens) {
        Map<String, BoundFeature> all = new LinkedHashMap<>();
        features.forEach(feature -> collect(feature, opens, all));
        return List.copyOf(all.values());
    }

    /** The {@link #closure} of the features that are evaluated at one instant: it stops at a {@code lag} or {@code every}. */
    static List<BoundFeature> atSameInstant(List<BoundFeature> features) {
        return closure(features, derived -> derived.timing().isNone());
    }

    /** The features that read events, among this one and all that it is an expression over. */
    default List<Windowed> leaves() {
        return Lists.ofType(closure(List.of(this), derived -> true), Windowed.class);
    }

    /** The {@link #leaves}, and the leaves of each series that they read. Each is there once, however many paths lead to it. */
    default List<Windowed> allLeaves() {
        Map<String, Windowed> all = new LinkedHashMap<>();
        Deque<Windowed> pending = new ArrayDeque<>(leaves());
        for (Windowed leaf = pending.poll(); leaf != null; leaf = pending.poll()) {
            if (all.putIfAbsent(leaf.name(), leaf) == null && leaf.events() instanceof FeatureSeries series) {
                pending.addAll(series.feature().leaves());
            }
        }
        return List.copyOf(all.values());
    }

    /** This feature and all that it is made of, through series too, each once. */
    default List<BoundFeature> allParts() {
        List<BoundFeature> roots = new ArrayList<>(List.of(this));
        for (Windowed leaf : allLeaves()) {
            if (leaf.events() instanceof FeatureSeries series) {
                roots.add(series.feature());
            }
        }
        return closure(roots, derived -> true);
    }

    /** Whether it is made only of the values of latest events, such as prices. */
    default boolean isLatestValue() {
        return allLeaves().stream()
                .allMatch(leaf -> !(leaf.reach() instanceof FeatureWindow.Forward)
                        && leaf.aggregates().values().stream().allMatch(BoundAggregate::isOfLastEvent));
    }

    /** The tables at the leaves of the whole tree, each once. */
    default List<EventTable> tables() {
        Map<String, EventTable> tables = new LinkedHashMap<>();
        leaves().forEach(leaf -> leaf.events().tables().forEach(table -> tables.putIfAbsent(table.name(), table)));
        return List.copyOf(tables.values());
    }

    private static void collect(BoundFeature feature, Predicate<Derived> opens, Map<String, BoundFeature> all) {
        if (!all.containsKey(feature.name())) {
            if (feature instanceof Derived derived && opens.test(derived)) {
                derived.inputs().forEach(input -> collect(input, opens, all));
            }
            all.put(feature.name(), feature);
        }
    }
}
