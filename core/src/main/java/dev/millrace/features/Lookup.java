package dev.millrace.features;

import dev.millrace.error.MillraceException;
import dev.millrace.error.Nearest;
import dev.millrace.error.Place;
import dev.millrace.error.Text;
import dev.millrace.plan.Blocks;
import dev.millrace.plan.BoundStep;
import dev.millrace.plan.BoundTable;
import dev.millrace.plan.KeyPair;
import dev.millrace.plan.Part;
import dev.millrace.plan.Planning;
import dev.millrace.plan.Shape;
import dev.millrace.plan.Table;
import dev.millrace.sql.Column;
import dev.millrace.sql.Query;
import dev.millrace.time.Clock;
import dev.millrace.time.Extent;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;

/**
 * Adds features and labels to the rows that ask for them. Neighbouring steps fuse into one lookup, in which all that is
 * asked of one table by one key shares a scan and a sort.
 */
record Lookup(Shape input, Clock clock, List<Wanted> wanted, List<String> lastFeatures) implements BoundStep {
    /**
     * @param lookahead present for a label
     * @param keys for each feature under this one that reads events, by name, how its keys match those of the rows
     */
    record Wanted(Feature feature, Column column, OptionalLong lookahead, Map<String, List<KeyPair.Bound>> keys) {
        static Wanted of(Feature feature, String column, OptionalLong lookahead, Shape asking, Place place) {
            Map<String, List<KeyPair.Bound>> keys = new HashMap<>();
            for (Feature.Windowed leaf : Feature.leaves(List.of(feature))) {
                BoundTable events = leaf.events().table();
                keys.put(
                        leaf.name(),
                        leaf.by().stream()
                                .map(pair -> KeyPair.bind(
                                        askingKey(leaf, pair.left(), asking, place),
                                        events.column(pair.right()),
                                        events.name(),
                                        place))
                                .toList());
            }
            return new Wanted(feature, new Column(column, feature.value().type()), lookahead, keys);
        }

        private static Column askingKey(Feature feature, Text key, Shape asking, Place place) {
            return Column.find(asking.columns(), key.value())
                    .orElseThrow(() -> MillraceException.mistake(
                            place,
                            "the feature '" + feature.name() + "' goes by '" + key
                                    + "', but this table has no such column. "
                                    + Nearest.hint(key.value(), Column.names(asking.columns()))));
        }

        long offset() {
            return lookahead.orElse(0);
        }
    }

    @Override
    public Shape shape() {
        return input.plus(wanted.stream().map(Wanted::column).toList())
                .withEarlier(input.earlier().withLastFeatures(lastFeatures));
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
        FeatureValues values = new FeatureValues(wanted);
        values.groups().forEach(group -> planning.expect(group.events().table()));
        // Answers go back to their rows by position.
        Table asking = rows.layout() == Table.Layout.LOOSE ? Blocks.store(planning, "store", rows) : rows;
        List<Extent> extents = clock.index(planning, asking, bounds -> true);
        List<List<Query>> answers =
                planning.inParallel(values.groups(), group -> group.answer(planning, asking, clock, extents));
        Horizon horizon = Horizon.of(planning, wanted, clock);
        horizon.countDropped(planning, asking, extents);
        String carried = Column.list(shape().carried());
        List<Part> parts = new ArrayList<>();
        for (int i = 0; i < extents.size(); i++) {
            int index = i;
            Extent extent = extents.get(i);
            if (extent.rows() + extent.untimed() > 0) {
                Query added = values.of(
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
}
