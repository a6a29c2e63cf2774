package dev.millrace;

import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.base.yaml.YamlTree;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** The options of a step or definition, as an immutable YAML mapping. Each method returns a changed copy. */
record StepOptions(YamlTree.Mapping tree) {
    /** No options yet, at the caller's line. */
    static StepOptions empty() {
        return ApiCall.here().settings();
    }

    /** With a key set, in place of any value that it had. */
    StepOptions with(String key, YamlTree value) {
        List<YamlTree.Pair> others = Lists.filter(tree.pairs(), pair -> !hasKey(pair, key));
        return of(others, new YamlTree.Pair(new YamlTree.Scalar(key, value.place()), value));
    }

    /** With a key set to some text, at the caller's line. */
    StepOptions with(String key, Object text) {
        return with(key, ApiCall.here().text(text));
    }

    /** With a key set to a table or a feature. See {@link ApiCall#reference}. */
    StepOptions withReference(String key, Object object) {
        return with(key, ApiCall.here().reference(object));
    }

    /** With one more entry, whose key the user chose. If that is repeated, reading the pipeline says so. */
    StepOptions plus(YamlTree key, YamlTree value) {
        return of(tree.pairs(), new YamlTree.Pair(key, value));
    }

    /** With a change to the map under a key, which starts empty. */
    StepOptions within(String key, UnaryOperator<StepOptions> change) {
        StepOptions inner =
                get(key).map(map -> new StepOptions((YamlTree.Mapping) map)).orElseGet(StepOptions::empty);
        return with(key, change.apply(inner).tree());
    }

    /** With one more item in the list under a key. */
    StepOptions append(String key, YamlTree item) {
        Stream<YamlTree> before = get(key).stream().flatMap(list -> ((YamlTree.Sequence) list).items().stream());
        return with(key, new ApiCall(item.place()).list(Stream.concat(before, Stream.of(item))));
    }

    /** With these names added to the map under a key, each paired with itself. */
    StepOptions pairing(String key, String... names) {
        StepOptions paired = within(key, UnaryOperator.identity());
        for (String name : names) {
            paired = paired.pair(key, name, name);
        }
        return paired;
    }

    /** With a pair of names added to the map under a key. */
    StepOptions pair(String key, String left, String right) {
        ApiCall call = ApiCall.here();
        return within(key, pairs -> pairs.plus(call.text(left), call.text(right)));
    }

    Optional<YamlTree> get(String key) {
        return tree.pairs().stream()
                .filter(pair -> hasKey(pair, key))
                .map(YamlTree.Pair::value)
                .findFirst();
    }

    private static boolean hasKey(YamlTree.Pair pair, String key) {
        return pair.key() instanceof YamlTree.Scalar name && name.value().equals(key);
    }

    private StepOptions of(List<YamlTree.Pair> pairs, YamlTree.Pair last) {
        return new StepOptions(new YamlTree.Mapping(Lists.plus(pairs, last), tree.place()));
    }
}
