package dev.millrace.internal.step.features;

import dev.millrace.internal.aggregate.AggregateExpressionBinder;
import dev.millrace.internal.aggregate.AggregateExpressionBinder.InlinedSeries;
import dev.millrace.internal.aggregate.BoundAggregate;
import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.base.error.AlreadyReported;
import dev.millrace.internal.base.error.SourceText;
import dev.millrace.internal.expr.Expression;
import dev.millrace.internal.expr.TypedExpression;
import dev.millrace.internal.plan.BindingScope;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.Sql;
import java.util.List;
import java.util.Optional;

/** Binds a feature or a label that reads events. */
record WindowedFeatureBinder(BindingScope scope, FeatureSpec spec) {
    /** A feature, which looks back. */
    BoundFeature feature(SourceText from) {
        Optional<Expression> value =
                scope.mistakes().attempt(() -> scope.expressions().parse(spec.value()));
        FeatureSource events = scope.shared(FeatureCatalogue.class).events(from);
        Expression parsed = value.orElseThrow(AlreadyReported::new);
        return bind(parsed, events, window(parsed), spec.inclusive());
    }

    private FeatureWindow window(Expression value) {
        if (!spec.windows().isEmpty()) {
            WindowLiteral window = spec.windows().get(0);
            if (window instanceof WindowLiteral.Time time) {
                return new FeatureWindow.Trailing(time.duration());
            }
            return new FeatureWindow.OfEvents(((WindowLiteral.Events) window).count());
        }
        Optional<EveryPeriod> every = spec.timing().every();
        return every.isPresent() && AggregateExpressionBinder.hasAggregate(value, scope)
                ? new FeatureWindow.Tumbling(every.get().multiples())
                : new FeatureWindow.AllHistory();
    }

    /** A label over the events of a span. */
    BoundFeature.Windowed label(FeatureSource events, FeatureWindow.Forward span) {
        return bind(scope.expressions().parse(spec.value()), events, span, false);
    }

    private BoundFeature.Windowed bind(Expression value, FeatureSource events, FeatureWindow reach, boolean inclusive) {
        Optional<List<FeatureSource.Key>> keys =
                scope.mistakes().attempt(() -> events.keys(spec.by(), scope.mistakes()));
        // A table may have several events at an instant where its series has one, so it cannot stand in for that here.
        boolean countsEvents = reach instanceof FeatureWindow.OfEvents || PreviousBinder.isUsedIn(value);
        Optional<LastEventSeries> inlined = keys.filter(by -> !countsEvents).flatMap(by -> inlined(value, events, by));
        String name = spec.name().value();
        Optional<InlinedSeries> ofTable =
                inlined.map(series -> new InlinedSeries(series.table().columns(), series.value()));
        Optional<Column> starts = events instanceof FeatureSeries series ? series.periodStarts() : Optional.empty();
        AggregateExpressionBinder binder =
                new AggregateExpressionBinder(scope, name, events.columns(), ofTable, starts);
        if (reach instanceof FeatureWindow.Forward) {
            binder.countAgesToSpanEnd();
        }
        Optional<TypedExpression> where = spec.where()
                .flatMap(text -> scope.mistakes().attempt(() -> {
                    checkNames(scope.expressions().parse(text), text, events);
                    return binder.where(text);
                }));
        checkNames(value, spec.value(), events);
        PreviousBinder previous = new PreviousBinder(scope, events, where, inclusive);
        Expression overColumns = previous.rewrite(value, spec.value());
        binder.addColumns(Lists.map(previous.found(), PreviousValue::column));
        TypedExpression typed = binder.value(overColumns, spec.value());
        FeatureSource read = inlined.<FeatureSource>map(LastEventSeries::table).orElse(events);
        List<FeatureSource.Key> by =
                inlined.map(LastEventSeries::keys).or(() -> keys).orElseThrow(AlreadyReported::new);
        boolean isLatest = spec.where().isEmpty()
                && !countsEvents
                && reach instanceof FeatureWindow.AllHistory
                && !inclusive
                && spec.timing().isNone()
                && !AggregateExpressionBinder.hasAggregate(value, scope)
                && !AggregateExpressionBinder.usesTime(value);
        Optional<LastEventSeries> lastEventSeries = isLatest && read instanceof EventTable table
                ? LastEventSeries.of(table, by, binder.overTable(value))
                : Optional.empty();
        // A value with no aggregate is that of the last event.
        boolean isOneAggregate = !AggregateExpressionBinder.usesTime(value)
                && (AggregateExpressionBinder.isAggregate(value, scope)
                        || !AggregateExpressionBinder.hasAggregate(value, scope));
        boolean dependsOnOrder = countsEvents
                || !previous.found().isEmpty()
                || binder.aggregates().values().stream().anyMatch(BoundAggregate::dependsOnOrder);
        if (dependsOnOrder && read instanceof EventTable table) {
            scope.useOrderOf(table.table());
        }
        return new BoundFeature.Windowed(
                name,
                typed,
                spec.timing(),
                lastEventSeries,
                binder.aggregates(),
                isOneAggregate,
                read,
                by,
                where,
                previous.found(),
                reach,
                inclusive,
                scope.expressions());
    }

    /** Explains the names that exist, but are out of reach of these events. Any other unknown name is a misspelling. */
    private void checkNames(Expression expression, SourceText source, FeatureSource events) {
        for (String name : expression.columns()) {
            if (Column.find(events.columns(), name).isPresent()) {
                continue;
            }
            if (events.tables().stream()
                    .anyMatch(table -> Column.find(table.columns(), name).isPresent())) {
                throw source.mistake("unknown column '" + name + "': the feature '" + events.name()
                        + "' is a series with one column, its own name. To use '" + name
                        + "', read from the table that has it.");
            }
            if (!Sql.sameName(name, spec.name().value())
                    && scope.shared(FeatureCatalogue.class).has(name)) {
                throw source.mistake("unknown column '" + name + "': that is a feature, and only the columns of '"
                        + events.name() + "' can be used here. Combine features in one that has no 'from'.");
            }
        }
    }

    /** How to read a series straight from its table, by these keys, if that can be done. */
    private Optional<LastEventSeries> inlined(Expression value, FeatureSource events, List<FeatureSource.Key> keys) {
        if (!(events instanceof FeatureSeries series) || spec.where().isPresent() || !value.hasOnlyPlainNames()) {
            return Optional.empty();
        }
        return series.feature()
                .lastEventSeries()
                .flatMap(source ->
                        series.keysIn(source, keys).map(by -> new LastEventSeries(source.table(), by, source.value())));
    }
}
