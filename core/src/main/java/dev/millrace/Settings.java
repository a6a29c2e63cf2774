package dev.millrace;

import dev.millrace.yaml.Tree;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** A map of a pipeline that is being built. It never changes: each method gives another. */
record Settings(Tree.Pairs tree) {
    /** With a key set, in place of any value that it had. */
    Settings with(String key, Tree value) {
        Stream<Tree.Pair> others = tree.pairs().stream().filter(pair -> !hasKey(pair, key));
        return of(others, new Tree.Pair(new Tree.Scalar(key, value.place()), value));
    }

    /** With a key set to some text, at the caller's line. */
    Settings with(String key, Object text) {
        return with(key, Call.here().text(text));
    }

    /** With one more entry, whose key the user chose. If that is repeated, reading the pipeline says so. */
    Settings plus(Tree key, Tree value) {
        return of(tree.pairs().stream(), new Tree.Pair(key, value));
    }

    /** With a change to the map under a key, which starts empty. */
    Settings within(String key, UnaryOperator<Settings> change) {
        Settings inner = get(key).map(map -> new Settings((Tree.Pairs) map))
                .orElseGet(() -> Call.here().settings());
        return with(key, change.apply(inner).tree());
    }

    /** With one more item in the list under a key. */
    Settings append(String key, Tree item) {
        Stream<Tree> before = get(key).stream().flatMap(list -> ((Tree.Items) list).items().stream());
        return with(key, new Call(item.place()).list(Stream.concat(before, Stream.of(item))));
    }

    /** With these names added to the map under a key, each paired with itself. */
    Settings pairing(String key, String... names) {
        Settings paired = within(key, UnaryOperator.identity());
        for (String name : names) {
            paired = paired.pair(key, name, name);
        }
        return paired;
    }

    /** With a pair of names added to the map under a key. */
    Settings pair(String key, String left, String right) {
        Call call = Call.here();
        return within(key, pairs -> pairs.plus(call.text(left), call.text(right)));
    }

    Optional<Tree> get(String key) {
        return tree.pairs().stream()
                .filter(pair -> hasKey(pair, key))
                .map(Tree.Pair::value)
                .findFirst();
    }

    private static boolean hasKey(Tree.Pair pair, String key) {
        return pair.key() instanceof Tree.Scalar name && name.value().equals(key);
    }

    private Settings of(Stream<Tree.Pair> pairs, Tree.Pair last) {
        return new Settings(new Tree.Pairs(Stream.concat(pairs, Stream.of(last)).toList(), tree.place()));
    }
}
