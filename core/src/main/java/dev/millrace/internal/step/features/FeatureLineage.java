package dev.millrace.internal.step.features;

import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.expr.ExpressionBinder;
import dev.millrace.internal.expr.TypedExpression;
import dev.millrace.internal.plan.BoundTable;
import dev.millrace.internal.plan.ExpressionLineage;
import dev.millrace.internal.plan.Lineage;
import dev.millrace.internal.sql.Column;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** What a feature or a label takes from the lineage of its events. */
record FeatureLineage(BoundFeature feature, Function<BoundTable, Lineage> tables) {
    /** A feature that reads a label does not become a label itself, since it sees only labels that are known. */
    Set<Lineage.Mark> marks() {
        Set<Lineage.Mark> marks = new HashSet<>();
        boolean tracesValues = false;
        for (BoundFeature.Windowed leaf : feature.allLeaves()) {
            if (leaf.events() instanceof EventTable table) {
                Lineage events = tables.apply(table.table());
                List<String> read = columns(leaf, table);
                marks.addAll(Lineage.indirect(events.across(read)));
                if (events.tracesValues(read)) {
                    marks.addAll(values(leaf, table, events));
                    tracesValues = true;
                }
            }
        }
        if (tracesValues) {
            ExpressionBinder expressions = feature.allLeaves().get(0).expressions();
            feature.allParts().forEach(part -> addChoiceOfEvents(part, expressions, marks));
        }
        marks.removeIf(Lineage.Label.class::isInstance);
        return marks;
    }

    /** Whether it reads labels with neither a {@code lag} nor a {@code known_at} to hold them back. */
    boolean readsLabelsTooSoon() {
        return feature.allLeaves().stream()
                .anyMatch(leaf -> leaf.events() instanceof EventTable table
                        && leaf.timing().lag().isEmpty()
                        && !table.visibility().isStated()
                        && columns(leaf, table).stream().anyMatch(tables.apply(table.table())::hasLabels));
    }

    private static Set<Lineage.Mark> values(BoundFeature.Windowed leaf, EventTable table, Lineage events) {
        Set<Lineage.Mark> values = new ExpressionLineage(leaf.expressions(), events).ofAll(leaf.arguments());
        Map<String, String> categories = new HashMap<>();
        leaf.where()
                .filter(where -> leaf.previous().isEmpty())
                .ifPresent(where -> RequiredValues.of(where, leaf.expressions())
                        .forEach((column, value) -> categories.put(table.name() + "." + column, value)));
        return Lineage.within(events.summary(values), categories);
    }

    private static void addChoiceOfEvents(BoundFeature part, ExpressionBinder expressions, Set<Lineage.Mark> marks) {
        part.timing().lag().ifPresent(lag -> marks.add(new Lineage.Timing("lag: " + lag.source())));
        part.timing()
                .every()
                .ifPresent(every ->
                        marks.add(new Lineage.Timing("every: " + every.span().source())));
        if (part instanceof BoundFeature.Windowed leaf) {
            leaf.where().ifPresent(where -> marks.add(new Lineage.Condition(where.sql())));
            if (leaf.reach() instanceof FeatureWindow.Trailing trailing) {
                marks.add(new Lineage.Timing("window: " + trailing.window().source()));
            } else if (leaf.reach() instanceof FeatureWindow.OfEvents last) {
                marks.add(new Lineage.Timing("window: " + last.count() + " events"));
            }
            if (leaf.inclusive()) {
                marks.add(new Lineage.Timing("inclusive: true"));
            }
            if (leaf.events() instanceof FeatureSeries) {
                marks.addAll(conditions(leaf.arguments(), expressions));
            }
            // A condition on aggregates names columns that the user has never seen, so the whole value stands for it.
            if (!conditions(List.of(leaf.value()), expressions).isEmpty()) {
                marks.add(new Lineage.Timing("value: " + leaf.value().source()));
            }
        } else {
            marks.addAll(conditions(List.of(part.value()), expressions));
        }
    }

    /** The conditions inside values whose columns have no lineage. Any source will do to have them traced. */
    private static List<Lineage.Condition> conditions(List<TypedExpression> values, ExpressionBinder expressions) {
        Lineage read =
                Lineage.NONE.leaving(Lists.flatMap(values, TypedExpression::reads), Set.of(new Lineage.Source("")));
        return Lists.ofType(new ExpressionLineage(expressions, read).ofAll(values), Lineage.Condition.class);
    }

    private static List<String> columns(BoundFeature.Windowed leaf, EventTable events) {
        List<Column> read = new ArrayList<>(events.visibility().reads());
        leaf.keys().forEach(key -> read.add(key.column()));
        leaf.where().ifPresent(where -> read.addAll(where.reads()));
        read.addAll(leaf.reads());
        read.removeAll(Lists.map(leaf.previous(), PreviousValue::column));
        return Column.names(read);
    }
}
