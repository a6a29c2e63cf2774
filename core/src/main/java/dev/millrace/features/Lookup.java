package dev.millrace.features;

import dev.millrace.plan.Blocks;
import dev.millrace.plan.BoundStep;
import dev.millrace.plan.Part;
import dev.millrace.plan.Planning;
import dev.millrace.plan.Shape;
import dev.millrace.plan.Span;
import dev.millrace.plan.Table;
import dev.millrace.sql.Column;
import dev.millrace.sql.Query;
import dev.millrace.time.Clock;
import dev.millrace.time.Extent;
import dev.millrace.time.Interval;
import dev.millrace.time.Side;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;

/**
 * Adds features and labels to the rows that ask for them. Neighbouring steps fuse into one lookup, in which all that is
 * asked of one table by one key shares a scan and a sort.
 */
record Lookup(Shape input, Clock clock, List<Wanted> wanted, List<String> lastFeatures) implements BoundStep {
    @Override
    public Shape shape() {
        List<Span> lookaheads =
                wanted.stream().flatMap(one -> one.lookahead().stream()).toList();
        return input.plus(wanted.stream().map(Wanted::column).toList())
                .withEarlier(input.earlier().withLastFeatures(lastFeatures).withLookaheads(lookaheads));
    }

    @Override
    public Optional<BoundStep> fuse(BoundStep next) {
        if (!(next instanceof Lookup other)) {
            return Optional.empty();
        }
        boolean keysAreOurs = other.wanted().stream()
                .flatMap(one -> one.keys().values().stream().flatMap(List::stream))
                .allMatch(key -> input.columns().contains(key.left()));
        List<Wanted> both =
                Stream.concat(wanted.stream(), other.wanted().stream()).toList();
        return keysAreOurs ? Optional.of(new Lookup(input, clock, both, other.lastFeatures())) : Optional.empty();
    }

    @Override
    public Table plan(Planning planning, Table rows) {
        return plan(planning, rows, OptionalLong.empty());
    }

    /** @param end how far endless series must go; by default, as far as the rows ask */
    Table plan(Planning planning, Table rows, OptionalLong end) {
        FeatureValues values = new FeatureValues(wanted, planning.times());
        wanted.forEach(one -> one.feature().tables().forEach(table -> planning.expect(table.table())));
        // Answers go back to their rows by position.
        Table asking = rows.layout() == Table.Layout.LOOSE ? Blocks.store(planning, "store", rows) : rows;
        List<Extent> extents = clock.index(planning, asking, bounds -> true);
        long furthest = end.orElseGet(() -> furthest(extents));
        List<List<Query>> answers = planning.inParallel(
                values.groups(),
                group -> group.answer(
                        planning.within(label(group, values.groups())),
                        new Side(asking.parts(), extents),
                        clock,
                        furthest));
        Horizon horizon = Horizon.of(planning, wanted, clock);
        horizon.countDropped(planning, asking, extents);
        String carried = Column.list(shape().carried());
        List<Part> parts = new ArrayList<>();
        for (int i = 0; i < extents.size(); i++) {
            int index = i;
            Extent extent = extents.get(i);
            if (extent.rows() + extent.untimed() > 0) {
                Query added = values.of(
                        asking.parts().get(i).query().select(Extent.TIME.as(clock.nanos())),
                        answers.stream().map(group -> group.get(index)).toList());
                Query joined = Query.of(
                        "SELECT {} FROM ({}) POSITIONAL JOIN ({})",
                        carried,
                        asking.parts().get(i).query(),
                        added);
                parts.add(new Part(
                        horizon.keepKnown(joined, extent),
                        extent.rows() + extent.untimed(),
                        asking.parts().get(i).origin()));
            }
        }

        return new Table(shape(), parts, asking.layoutAs(shape()));
    }

    private long furthest(List<Extent> extents) {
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
