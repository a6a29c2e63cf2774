package dev.millrace;

import static java.util.Objects.requireNonNull;

import dev.millrace.error.MillraceException;
import dev.millrace.error.Place;
import dev.millrace.yaml.Tree;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** A call of the API, which makes pieces of a pipeline that point at the caller's line. */
record Call(Place place) {
    private static final StackWalker STACK = StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE);

    static Call here() {
        return new Call(STACK.walk(frames -> frames.filter(frame -> isCaller(frame.getDeclaringClass()))
                        .findFirst())
                .map(frame -> new Place(
                        Objects.requireNonNullElse(frame.getFileName(), frame.getClassName()),
                        frame.getLineNumber(),
                        0))
                .orElse(new Place("the program", 0, 0)));
    }

    /** The JDK stands between them where a method of the API is passed by reference. */
    private static boolean isCaller(Class<?> type) {
        return !type.getPackageName().equals("dev.millrace")
                && !type.getName().equals("dev.millrace.spark.Datasets")
                && !type.getName().startsWith("java.");
    }

    Tree.Scalar text(Object value) {
        return new Tree.Scalar(value.toString(), place);
    }

    Tree nothing() {
        return new Tree.Nothing(place);
    }

    Tree texts(String... values) {
        return list(Stream.of(values).map(this::text));
    }

    Tree list(Stream<? extends Tree> items) {
        return new Tree.Items(items.map(Tree.class::cast).toList(), place);
    }

    /** Something that {@link Assembly} turns into text, once it knows the whole pipeline. */
    Tree reference(Object object) {
        return new Tree.Given(requireNonNull(object), "", place);
    }

    Tree path(String path) {
        return reference(new Assembly.UserPath(requireNonNull(path)));
    }

    Settings settings() {
        return new Settings(new Tree.Pairs(List.of(), place));
    }

    /** A map of one name and value, and any more that alternate. */
    Tree pairs(String name, String value, String... more) {
        if (more.length % 2 != 0) {
            throw MillraceException.mistake(
                    place, "'" + more[more.length - 1] + "' has no partner. Give names and values in pairs.");
        }
        Settings pairs = settings().plus(text(name), text(value));
        for (int i = 0; i < more.length; i += 2) {
            pairs = pairs.plus(text(more[i]), text(more[i + 1]));
        }
        return pairs.tree();
    }
}
