package dev.millrace.internal.step.features;

import dev.millrace.internal.sql.SelectList;
import static java.util.Objects.requireNonNull;

import dev.millrace.internal.plan.AsOfContext;
import dev.millrace.internal.plan.Blocks;
import dev.millrace.internal.plan.BoundStep;
import dev.millrace.internal.plan.BoundTable;
import dev.millrace.internal.plan.Lineage;
import dev.millrace.internal.plan.Part;
import dev.millrace.internal.plan.PlannedTable;
import dev.millrace.internal.plan.PlanningContext;
import dev.millrace.internal.plan.Schema;
import dev.millrace.internal.plan.time.Interval;
import dev.millrace.internal.plan.time.TimeColumn;
import dev.millrace.internal.plan.time.TimeExtent;
import dev.millrace.internal.plan.time.TimeIndexedParts;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.Query;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Adds features and labels to the rows that ask for them. Neighbouring steps fuse into one lookup, in which all that is
 * asked of one table by one key shares a scan and a sort.
 */
record PointInTimeJoin(Schema input, TimeColumn clock, List<FeatureRequest> wanted, List<String> lastFeatures)
        implements BoundStep {
    @Override
    public Schema schema() {
        return input.plus(wanted.stream().map(FeatureRequest::column).toList())
                .withEarlier(input.earlier().withLastFeatures(lastFeatures).withOwnLabels(labels()));
    }

    private List<LabelSpan> labels() {
        return wanted.stream().flatMap(one -> one.label().stream()).toList();
    }

    @Override
    public Optional<BoundStep> fuse(BoundStep next) {
        if (!(next instanceof PointInTimeJoin other)) {
            return Optional.empty();
        }
        boolean keysAreOurs = other.wanted().stream()
                .flatMap(one -> one.keys().values().stream().flatMap(List::stream))
                .allMatch(key -> input.columns().contains(key.left()));
        List<FeatureRequest> both =
                Stream.concat(wanted.stream(), other.wanted().stream()).toList();
        return keysAreOurs
                ? Optional.of(new PointInTimeJoin(input, clock, both, other.lastFeatures()))
                : Optional.empty();
    }

    @Override
    public PlannedTable plan(PlanningContext planning, PlannedTable rows) {
        return plan(planning, rows, OptionalLong.empty());
    }

    @Override
    public List<String> reads() {
        return wanted.stream()
                .map(one -> one.feature() instanceof BoundFeature.Windowed span
                                && span.column().isReserved()
                        ? span.events().name()
                        : one.feature().name())
                .distinct()
                .toList();
    }

    @Override
    public Lineage trace(Lineage asking, Function<BoundTable, Lineage> tables) {
        return new FeatureLineage(tables).adding(wanted, clock, asking);
    }

    /** Features and labels read different versions of their tables, and the rows that a run keeps are kept. */
    @Override
    public PlannedTable replan(PlanningContext planning, PlannedTable rows, AsOfContext rewind) {
        Map<Boolean, List<FeatureRequest>> byIsLabel = wanted.stream()
                .collect(Collectors.partitioningBy(one -> one.label().isPresent()));
        PlannedTable table = rows;
        for (boolean labels : List.of(false, true)) {
            List<FeatureRequest> some = requireNonNull(byIsLabel.get(labels));
            if (!some.isEmpty()) {
                PointInTimeJoin part = new PointInTimeJoin(table.schema(), clock, some, lastFeatures);
                table = part.plan(
                        labels ? rewind.forLabels().within("labels") : rewind.forFeatures(),
                        table,
                        OptionalLong.empty(),
                        (asking, extents) -> LabelHorizon.of(rewind.whole(), part.labels(), clock));
            }
        }
        return table.map(schema(), query -> query.select(Column.list(schema().carried())));
    }

    /** @param end how far endless series must go; by default, as far as the rows ask */
    PlannedTable plan(PlanningContext planning, PlannedTable rows, OptionalLong end) {
        return plan(planning, rows, end, (asking, extents) -> {
            labels().forEach(label -> planning.keepRowsBefore(label, asking));
            LabelHorizon horizon = LabelHorizon.of(planning, labels(), clock);
            horizon.report(planning, asking, extents);
            return horizon;
        });
    }

    /** Adds the columns and drops no row, whether or not its labels are known. */
    PlannedTable planForAllRows(PlanningContext planning, PlannedTable rows) {
        return plan(planning, rows, OptionalLong.empty(), (asking, extents) -> new LabelHorizon(List.of(), clock));
    }

    /** @param horizonOf decides which labels are known, given the rows that ask and their extents */
    private PlannedTable plan(
            PlanningContext planning,
            PlannedTable rows,
            OptionalLong end,
            BiFunction<PlannedTable, List<TimeExtent>, LabelHorizon> horizonOf) {
        FeatureProjection values = new FeatureProjection(wanted, planning.times());
        wanted.forEach(one -> one.feature().tables().forEach(table -> planning.expect(table.table())));
        // Answers go back to their rows by position.
        PlannedTable asking = Blocks.fixed(planning, rows);
        List<TimeExtent> extents = clock.index(planning, asking, bounds -> true);
        long furthest = end.orElseGet(() -> furthest(extents));
        List<List<Query>> answers = planning.inParallel(
                values.groups(),
                group -> group.answer(
                        planning.within(label(group, values.groups())),
                        new TimeIndexedParts(asking.parts(), extents),
                        clock,
                        furthest));
        LabelHorizon horizon = horizonOf.apply(asking, extents);
        SelectList carried = SelectList.of(schema().carried());
        List<Part> parts = new ArrayList<>();
        for (int i = 0; i < extents.size(); i++) {
            int index = i;
            TimeExtent extent = extents.get(i);
            if (extent.rows() + extent.untimed() > 0) {
                Query added = values.of(
                        asking.parts().get(i).query().select(TimeExtent.TIME.as(clock.nanos())),
                        answers.stream().map(group -> group.get(index)).toList());
                Query joined = asking.parts().get(i).query().beside(added).project(carried);
                parts.add(new Part(
                        horizon.keepKnown(joined, extent),
                        extent.rows() + extent.untimed(),
                        asking.parts().get(i).origin()));
            }
        }

        return new PlannedTable(schema(), parts, asking.layoutAs(schema()));
    }

    private long furthest(List<TimeExtent> extents) {
        return extents.stream()
                .filter(extent -> extent.rows() > 0)
                .flatMap(extent -> wanted.stream()
                        .map(one ->
                                one.furthest().from(extent.span(), clock.times().zone())))
                .mapToLong(Interval::last)
                .max()
                .orElse(Long.MIN_VALUE);
    }

    private static String label(FeatureGroup group, List<FeatureGroup> all) {
        long namesakes = all.subList(0, group.number()).stream()
                .filter(other -> other.label().equals(group.label()))
                .count();
        return namesakes == 0 ? group.label() : group.label() + " (" + (namesakes + 1) + ")";
    }
}
