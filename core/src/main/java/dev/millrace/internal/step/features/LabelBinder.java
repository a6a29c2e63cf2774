package dev.millrace.internal.step.features;

import dev.millrace.error.MillraceException;
import dev.millrace.internal.aggregate.AggregateExpressionBinder;
import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.base.error.SourceText;
import dev.millrace.internal.expr.Expression;
import dev.millrace.internal.plan.BindingScope;
import dev.millrace.internal.plan.BoundStep;
import dev.millrace.internal.plan.DurationLiteral;
import dev.millrace.internal.plan.LabelContext;
import dev.millrace.internal.plan.RowProvenance;
import dev.millrace.internal.plan.Schema;
import dev.millrace.internal.plan.time.PeriodMultiples;
import dev.millrace.internal.plan.time.TimeColumn;
import dev.millrace.internal.plan.time.TimeShift;
import dev.millrace.internal.plan.time.WindowBound;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.Sql;
import dev.millrace.internal.step.features.eval.Window;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;

/** Binds one lookahead of a label to its rows, and places its span so that a row's own events never count towards it. */
record LabelBinder(LabelStep label, LabelStep.Horizon horizon, BindingScope scope, Schema input) {
    static BoundStep bind(LabelStep label, BindingScope scope, Schema input) {
        List<LabelBinder> each = Lists.map(label.horizons(), horizon -> new LabelBinder(label, horizon, scope, input));
        if (label.source() instanceof LabelStep.Declared declared) {
            return each.get(0).declared(declared, each);
        }
        List<PointInTimeJoin> joins = Lists.map(each, LabelBinder::join);
        List<FeatureRequest> requests = Lists.flatMap(joins, PointInTimeJoin::requests);
        return new PointInTimeJoin(
                input, joins.get(0).timeColumn(), requests, input.labelContext().lastFeatures());
    }

    private PointInTimeJoin join() {
        if (label.source() instanceof LabelStep.OfBarrier barrier) {
            return ofBarrier(barrier);
        }
        return label.source() instanceof LabelStep.OfSpan span
                ? overSpan(span, events(span.from()), Map.of(), value -> value)
                : ofFeature(((LabelStep.OfFeature) label.source()).feature());
    }

    /** A barrier label has the span that any other label over the feature's series has. */
    private PointInTimeJoin ofBarrier(LabelStep.OfBarrier barrier) {
        LabelContext.FeatureUse use = featureUse(barrier.feature());
        SourceText name = barrier.feature().with(use.feature());
        BoundFeature feature = scope.shared(FeatureCatalogue.class).one(name);
        Barriers barriers = Barriers.bind(barrier, feature, scope, input);
        SourceText greatest = name.with("max(" + feature.column().sql() + ")");
        return overSpan(
                new LabelStep.OfSpan(name, Optional.empty(), Optional.empty(), greatest, Optional.empty()),
                events(name),
                use.renamedKeys(),
                barriers::firstTouch);
    }

    /** A delay could carry a row's own event into its span. The series is then timed by when its events happened. */
    private FeatureSource events(SourceText name) {
        FeatureSource events = scope.shared(FeatureCatalogue.class).events(name);
        TimeColumn rows = timeColumn(name);
        if (!(events instanceof FeatureSeries series)
                || !LatestEventTimes.isDelayed(
                        series.feature(), table -> RowEventOverlap.of(rows, table) != RowEventOverlap.NONE)) {
            return events;
        }
        if (LatestEventTimes.canDate(series.feature())) {
            return new FeatureSeries(
                    series.feature(), LatestEventTimes.of(series.feature(), scope), name, scope.times());
        }
        if (label.gap().isEmpty()) {
            throw name.mistake("these rows are the events of '" + name + "', and a 'known_at' or a 'lag' makes it"
                    + " change for each of them after the row's time, inside the row's own label."
                    + " Give a 'gap' that is longer than that delay, or label a grid.");
        }
        return events;
    }

    /** @param toLabel makes the label from the span's value */
    private PointInTimeJoin overSpan(
            LabelStep.OfSpan span,
            FeatureSource events,
            Map<String, String> renamedKeys,
            Function<BoundFeature.Windowed, BoundFeature> toLabel) {
        TimeColumn timeColumn = timeColumn(span.from());
        RowEventOverlap own = RowEventOverlap.of(timeColumn, events.tables());
        checkGap(own);
        WindowBound start = start(own);
        WindowBound end = end(own);
        WindowBound deadline =
                span.waitFor().map(wait -> end.then(TimeShift.ahead(wait))).orElse(end);
        int shift = leavesOutItsStart(own) ? 1 : 0;
        LabelSpan.Wait wait = waiting(span, events);
        FeatureSource read = events instanceof EventTable table
                ? wait == LabelSpan.Wait.GIVEN ? table : table.withHindsight()
                : ((FeatureSeries) events).forLabel();
        FeatureSpec spec = span.asFeature(horizon.as().with(Sql.RESERVED + "label_" + horizon.as()));
        boolean overDates = events.timeColumn().isDate();
        WindowBound windowEnd = overDates ? endOfDates(start.plus(shift), end.plus(shift)) : end.plus(shift);
        Window window = new Window(start.plus(shift), windowEnd, deadline.plus(1));
        FeatureWindow.Forward forward =
                new FeatureWindow.Forward(window, overDates ? windowEnd : end, Optional.empty());
        BoundFeature.Windowed value = new WindowedFeatureBinder(scope, spec).label(read, forward);
        checkBars(timeColumn, value);
        BoundFeature feature = toLabel.apply(value);
        Optional<WindowBound> overhang =
                Optional.of(window.end().plus(-1)).filter(last -> overDates && wait != LabelSpan.Wait.GIVEN);
        LabelSpan reach = new LabelSpan(deadline, overhang, events.tables(), wait, lookaheadText());
        return join(timeColumn, feature, EvaluationTime.NOW, reach, renamedKeys, span.from());
    }

    private PointInTimeJoin ofFeature(SourceText written) {
        LabelContext.FeatureUse use = featureUse(written);
        BoundFeature feature = scope.shared(FeatureCatalogue.class).one(written.with(use.feature()));
        TimeColumn timeColumn = timeColumn(written);
        RowEventOverlap own = RowEventOverlap.of(timeColumn, feature.tables());
        // A window as long as the lookahead is the label's span by another name.
        List<BoundFeature.Windowed> spans = feature.allLeaves().stream()
                .filter(leaf -> leaf.reach() instanceof FeatureWindow.Trailing back
                        && back.window().isAsLongAs(horizon.lookahead())
                        && leaf.timing().isNone())
                .filter(leaf -> !leaf.inclusive() || leaf.events().visibility().isFromEnds())
                .toList();
        boolean isSpan = !spans.isEmpty();
        if (own == RowEventOverlap.INSTANT
                && spans.stream().anyMatch(leaf -> leaf.events().timeColumn().isDate())) {
            // The window takes a date by its end, so it would hold the row's own.
            own = RowEventOverlap.DAY;
        } else if (own == RowEventOverlap.INSTANT
                && spans.stream().anyMatch(leaf -> leaf.events().visibility().isFromEnds())) {
            own = RowEventOverlap.PERIOD;
        }
        if (isSpan) {
            checkGap(own);
            spans.forEach(span -> checkBars(timeColumn, span));
        }
        WindowBound end = end(own);
        // An event that has another time than its row is not at the span's start, so moving that would keep nothing
        // out.
        String time = timeColumn.column().name();
        boolean startsAtOwn = own != RowEventOverlap.INSTANT
                || feature.tables().stream()
                        .anyMatch(table -> table.timeColumn().column().isNamed(time));
        EvaluationTime evaluationTime = isSpan && startsAtOwn && leavesOutItsStart(own)
                ? new EvaluationTime(end.plus(1), true)
                : new EvaluationTime(end, false);
        return join(timeColumn, feature, evaluationTime, endingAt(end, feature.tables()), use.renamedKeys(), written);
    }

    /** @param each the binders of all its lookaheads */
    private BoundStep declared(LabelStep.Declared declared, List<LabelBinder> each) {
        SourceText value = declared.value();
        Expression parsed = scope.expressions().parse(value);
        if (parsed.nodes().anyMatch(node -> AggregateExpressionBinder.isAggregate(node, scope) && !node.isWindow())) {
            throw value.mistake("an aggregate needs 'from', the table whose coming events give the label."
                    + " Without it, 'value' is an expression over the row's own columns.");
        }
        for (LabelBinder one : each) {
            // A column may be declared a label under its own name.
            if (!Sql.sameName(value.value(), one.horizon.as().value())) {
                one.checkName();
            }
        }
        TimeColumn timeColumn = timeColumn(value);
        BoundStep step = declared.assignment().bind(scope, input);
        return new DeclaredLabel(
                step,
                Lists.map(each, one -> step.schema().column(one.horizon.as())),
                Lists.map(each, one -> one.endingAt(one.end(RowEventOverlap.NONE), List.of())),
                timeColumn);
    }

    private PointInTimeJoin join(
            TimeColumn timeColumn,
            BoundFeature feature,
            EvaluationTime evaluationTime,
            LabelSpan span,
            Map<String, String> renamedKeys,
            SourceText place) {
        checkName();
        FeatureRequest request = FeatureRequest.of(
                feature, horizon.as().value(), evaluationTime, Optional.of(span), input, renamedKeys, place.place());
        return new PointInTimeJoin(
                input, timeColumn, List.of(request), input.labelContext().lastFeatures());
    }

    private LabelSpan endingAt(WindowBound end, List<EventTable> tables) {
        return new LabelSpan(end, Optional.empty(), tables, LabelSpan.Wait.NEVER, lookaheadText());
    }

    private SourceText lookaheadText() {
        return horizon.lookahead().source();
    }

    private WindowBound start(RowEventOverlap own) {
        WindowBound row = own.startsAfterDay() ? midnightAfter(WindowBound.NOW, 1) : WindowBound.NOW;
        return label.gap().map(gap -> after(row, gap, own)).orElse(row);
    }

    private WindowBound end(RowEventOverlap own) {
        return after(start(own), horizon.lookahead(), own);
    }

    /** Whole days from the start of a day end at the start of another, even if a clock change has moved either. */
    private static WindowBound after(WindowBound start, DurationLiteral span, RowEventOverlap own) {
        WindowBound moved = start.then(TimeShift.ahead(span));
        return own.startsAfterDay() && span.unit().isDateBased() && start.isStartOfDay()
                ? moved.then(PeriodMultiples.DAYS)
                : moved;
    }

    /** Whether the span is (t, t + lookahead], as it would otherwise hold the row's own instant. */
    private boolean leavesOutItsStart(RowEventOverlap own) {
        return own != RowEventOverlap.NONE && start(own).equals(WindowBound.NOW);
    }

    /** The end of the last date that starts within a span. A span of n days holds n dates, at whatever hour each starts. */
    private WindowBound endOfDates(WindowBound start, WindowBound end) {
        int days = horizon.lookahead().days();
        return days > 0 ? midnightAfter(start.plus(-1), days + 1) : midnightAfter(end.plus(-1), 1);
    }

    /** Midnight is found again after the move, since a day whose first hour is skipped starts at 01:00. */
    private static WindowBound midnightAfter(WindowBound instant, int days) {
        return instant.then(PeriodMultiples.DAYS).then(TimeShift.days(days)).then(PeriodMultiples.DAYS);
    }

    /** The first bar to close after a row holds that row. Its closing values, and the fact that it closed, come later all the same. */
    private void checkBars(TimeColumn rows, BoundFeature span) {
        for (BoundFeature.Windowed leaf : span.allLeaves()) {
            if (label.gap().isEmpty() && leaf.events() instanceof EventTable bars) {
                RowProvenance provenance = bars.table().schema().provenance();
                Predicate<Column> isOfWholeBars =
                        column -> provenance.summarisesBarsOf(rows.provenance(), column.name());
                if (isOfWholeBars.test(bars.timeColumn().column())) {
                    throw ownBar("'" + bars.name() + "' is filtered by a summary of");
                }
                leaf.reads().stream().filter(isOfWholeBars).findFirst().ifPresent(column -> {
                    throw ownBar("'" + column.name() + "' of '" + bars.name() + "' summarises");
                });
            }
        }
    }

    private MillraceException ownBar(String subject) {
        return lookaheadText()
                .mistake(
                        subject + " bars of these rows' events. The first to close after a row holds that row, which"
                                + " would be part of its own label. Read the events instead, or give a 'gap' that is longer than a bar lasts.");
    }

    private void checkGap(RowEventOverlap own) {
        SourceText lookahead = lookaheadText();
        if (own == RowEventOverlap.DAYS && label.gap().isEmpty()) {
            throw lookahead.mistake("each row's date is the first of a longer period, whose later events would be"
                    + " in its own label. Stamp the rows with their last date, as with last_day(), or give a 'gap',"
                    + " which counts from the end of the row's date.");
        }
        if (own == RowEventOverlap.PERIOD && label.gap().isEmpty()) {
            throw lookahead.mistake("a summary or a rounded time lies between these rows and the label's events,"
                    + " so a row may hold events from after its time, and be part of its own label."
                    + " Say with 'gap' how long after its time a row ends: 'gap: 1h' for hours that are stamped"
                    + " with their start, or 'gap: 0s' if the time is its last event's.");
        }
    }

    private static LabelSpan.Wait waiting(LabelStep.OfSpan span, FeatureSource events) {
        boolean mayBeLate = events instanceof EventTable && events.visibility().isStated();
        if (span.waitFor().isEmpty()) {
            return mayBeLate ? LabelSpan.Wait.LONGEST_DELAY : LabelSpan.Wait.NEVER;
        }
        if (!mayBeLate) {
            SourceText wait = span.waitFor().get().source();
            throw wait.mistake(
                    "'wait' is for a table with 'known_at', which '" + events.name() + "' is not. Remove it.");
        }
        return LabelSpan.Wait.GIVEN;
    }

    private TimeColumn timeColumn(SourceText user) {
        return TimeColumn.of(input, "this table", user.place(), scope.times());
    }

    private void checkName() {
        SourceText as = horizon.as();
        if (input.has(Schema.newName(as))) {
            throw as.mistake("there is already a column '" + as + "'. Give the label another name with 'as'.");
        }
    }

    /** The column of an earlier {@code features} step stands for its feature under that step's keys. */
    private LabelContext.FeatureUse featureUse(SourceText written) {
        String name = featureName(written).value();
        boolean isFeature = scope.shared(FeatureCatalogue.class).has(written.value());
        return Optional.ofNullable(input.labelContext().featureColumns().get(Sql.fold(name)))
                .filter(use -> input.has(name) || !isFeature)
                .orElse(new LabelContext.FeatureUse(name, Map.of()));
    }

    private SourceText featureName(SourceText feature) {
        if (!feature.value().matches("\\d{1,9}")) {
            return feature;
        }
        List<String> last = input.labelContext().lastFeatures();
        int index = Integer.parseInt(feature.value());
        if (index >= last.size()) {
            throw feature.mistake(
                    last.isEmpty()
                            ? "an index needs a 'features' step before this one. Add one, or name the feature."
                            : "the last 'features' step has no index " + index + ". From 0, it has: "
                                    + String.join(", ", last) + ".");
        }
        return feature.with(last.get(index));
    }
}
