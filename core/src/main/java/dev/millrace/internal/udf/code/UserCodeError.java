package dev.millrace.internal.udf.code;

import java.lang.reflect.InvocationTargetException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** One line on what the user's code threw, and where. */
final class UserCodeError {
    private UserCodeError() {}

    /**
     * @param isUserFrame whether a frame is of the user's code or of its libraries
     * @param source the file of a frame that the user wrote
     */
    static String of(
            Throwable thrown,
            Predicate<StackTraceElement> isUserFrame,
            Function<StackTraceElement, Optional<String>> source) {
        List<Throwable> chain = Stream.iterate(thrown, Objects::nonNull, Throwable::getCause)
                .limit(16)
                .dropWhile(link -> link.getCause() != null
                        && (link instanceof InvocationTargetException || link instanceof ExceptionInInitializerError))
                .toList();
        Throwable root = chain.get(chain.size() - 1);
        String what = describe(chain.get(0)) + (chain.size() == 1 ? "" : ", caused by " + describe(root));
        List<StackTraceElement> frames = chain.stream()
                .flatMap(link -> Stream.of(link.getStackTrace()))
                .filter(isUserFrame)
                .toList();
        // A line of the user's own says more than one deep inside a library.
        return frames.stream()
                .filter(frame -> source.apply(frame).isPresent())
                .findFirst()
                .or(() -> frames.stream().findFirst())
                .map(frame -> place(frame, source.apply(frame)) + " threw " + what)
                .orElse(what);
    }

    private static String place(StackTraceElement frame, Optional<String> source) {
        String file = source.orElse(Objects.requireNonNullElse(frame.getFileName(), frame.getClassName()));
        return frame.getLineNumber() > 0 ? file + ":" + frame.getLineNumber() : file;
    }

    private static String describe(Throwable thrown) {
        String message = thrown.getMessage() == null ? "" : ": " + thrown.getMessage();
        return thrown.getClass().getSimpleName()
                + message.strip().replaceAll("\\s*\\R\\s*", " ").replaceFirst("\\.$", "");
    }
}
