package dev.millrace.features;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.millrace.features.window.Answers;
import dev.millrace.features.window.Window;
import dev.millrace.plan.KeyPair;
import dev.millrace.sql.Probe;
import dev.millrace.sql.Query;
import dev.millrace.sql.Sql;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Shares out the features of a lookup among groups, and makes the SQL that turns the groups' answers into values. */
final class FeatureValues {
    private record GroupKey(String table, List<KeyPair.Bound> keys) {}

    /** The features that are wanted at one offset from the rows' times. Within it, each has its own name. */
    private record Frame(
            List<Lookup.Wanted> wanted,
            List<Feature> features,
            Map<String, Integer> groupOf,
            List<String> statistics) {}

    private final List<FeatureGroup> groups = new ArrayList<>();
    private final List<Frame> frames = new ArrayList<>();

    FeatureValues(List<Lookup.Wanted> wanted) {
        Map<Long, List<Lookup.Wanted>> byOffset = wanted.stream()
                .collect(Collectors.groupingBy(Lookup.Wanted::offset, TreeMap::new, Collectors.toList()));
        Map<GroupKey, Integer> numbers = new HashMap<>();
        byOffset.forEach((offset, atOffset) -> {
            Map<String, List<KeyPair.Bound>> keys = new HashMap<>();
            atOffset.forEach(one -> keys.putAll(one.keys()));
            List<Feature> features = Feature.closure(
                    atOffset.stream().map(Lookup.Wanted::feature).toList());
            Frame frame = new Frame(atOffset, features, new HashMap<>(), new ArrayList<>());
            for (Feature.Windowed leaf : Feature.leaves(features)) {
                int number = numbers.computeIfAbsent(
                        new GroupKey(leaf.events().table().name(), requireNonNull(keys.get(leaf.name()))), key -> {
                            groups.add(new FeatureGroup(leaf.events(), key.keys()));
                            return groups.size() - 1;
                        });
                frame.groupOf().put(leaf.name(), number);
                Window window = new Window(
                        offset,
                        leaf.length(),
                        leaf.inclusive(),
                        leaf.events().clock().isDate());
                leaf.statistics()
                        .forEach((column, statistic) -> frame.statistics()
                                .add(column.as(statistic
                                        .finish()
                                        .apply(groups.get(number).request(statistic, window).stream()
                                                .map(answer -> "g" + number + "." + answer)
                                                .toList()))));
            }
            frames.add(frame);
        });
    }

    List<FeatureGroup> groups() {
        return groups;
    }

    /** The wanted columns, from each group's answers for the same rows. */
    Query of(List<Query> answers) {
        return frames.stream()
                .map(frame -> values(frame, answers))
                .reduce((left, right) -> Query.of("SELECT * FROM ({}) POSITIONAL JOIN ({})", left, right))
                .orElseThrow();
    }

    private static Query values(Frame frame, List<Query> answers) {
        List<Integer> used =
                frame.groupOf().values().stream().distinct().sorted().toList();
        Query sources = used.stream()
                .map(number -> Query.of("({}) g{}", answers.get(number), number))
                .reduce((left, right) -> Query.of("{} POSITIONAL JOIN {}", left, right))
                .orElseThrow();
        Stream<String> flags =
                used.stream().map(number -> "g" + number + "." + Answers.HAS_KEY.sql() + " AS " + hasKey(number));
        Query query = Query.of(
                "SELECT {} FROM {}",
                Stream.concat(flags, frame.statistics().stream()).collect(joining(", ")),
                sources);
        for (List<Feature> level : levels(frame.features())) {
            List<String> items = new ArrayList<>(List.of("*"));
            List<Probe> probes = new ArrayList<>();
            for (Feature feature : level) {
                // The flag is false for a null key, and null for a null time.
                Integer group = frame.groupOf().get(feature.name());
                String asks = group == null ? hasKey(used.get(0)) + " IS NOT NULL" : hasKey(group);
                items.add(feature.column()
                        .as("CASE WHEN " + asks + " THEN " + feature.value().sql() + " END"));
                probes.addAll(feature.value().probes(query.where(asks), List.of()));
            }
            query = query.select(items).suspecting(probes);
        }
        return query.select(frame.wanted().stream()
                .map(one -> one.column().as(one.feature().column().sql()))
                .toList());
    }

    /** The features in rounds, each of which needs only those before it. */
    private static Collection<List<Feature>> levels(List<Feature> inputsFirst) {
        Map<String, Integer> depths = new HashMap<>();
        Map<Integer, List<Feature>> levels = new TreeMap<>();
        for (Feature feature : inputsFirst) {
            int depth = feature instanceof Feature.Derived derived
                    ? 1
                            + derived.inputs().stream()
                                    .mapToInt(input -> depths.getOrDefault(input.name(), 0))
                                    .max()
                                    .orElse(0)
                    : 0;
            depths.put(feature.name(), depth);
            levels.computeIfAbsent(depth, unused -> new ArrayList<>()).add(feature);
        }
        return levels.values();
    }

    private static String hasKey(int group) {
        return Sql.RESERVED + "has_key_" + group;
    }
}
