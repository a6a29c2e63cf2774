package dev.millrace.code;

import dev.millrace.error.Text;
import java.io.Serializable;
import java.lang.reflect.InvocationTargetException;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * One of the user's classes, with its parameters. As a field of a task, it puts into the key exactly the code and files
 * that an instance can load.
 *
 * @param arguments for each parameter of the constructor, its items as {@link Parameters} keeps them
 */
public record UserClass(Text name, String binaryName, ClassPath path, List<List<Serializable>> arguments)
        implements Maker {
    @Override
    public <T> T create(Class<T> contract) throws ReflectiveOperationException {
        return contract.cast(Parameters.of(loader().loadClass(binaryName), name).construct(arguments));
    }

    @Override
    public ClassLoader loader() {
        return CodeLoader.of(path);
    }

    @Override
    public String explain(Throwable thrown) {
        List<Throwable> chain = Stream.iterate(thrown, Objects::nonNull, Throwable::getCause)
                .limit(16)
                .dropWhile(link -> link.getCause() != null
                        && (link instanceof InvocationTargetException || link instanceof ExceptionInInitializerError))
                .toList();
        Throwable root = chain.get(chain.size() - 1);
        String what = words(chain.get(0)) + (chain.size() == 1 ? "" : ", caused by " + words(root));
        List<StackTraceElement> frames = chain.stream()
                .flatMap(link -> Stream.of(link.getStackTrace()))
                .filter(frame -> CodeLoader.NAME.equals(frame.getClassLoaderName()))
                .toList();
        // A line of the user's own says more than one deep inside a library.
        return frames.stream()
                .filter(frame -> path.sources().containsKey(frame.getClassName()))
                .findFirst()
                .or(() -> frames.stream().findFirst())
                .map(frame -> place(frame) + " threw " + what)
                .orElse(what);
    }

    private String place(StackTraceElement frame) {
        String file = path.sources()
                .getOrDefault(
                        frame.getClassName(), Objects.requireNonNullElse(frame.getFileName(), frame.getClassName()));
        return frame.getLineNumber() > 0 ? file + ":" + frame.getLineNumber() : file;
    }

    private static String words(Throwable thrown) {
        String message = thrown.getMessage() == null ? "" : ": " + thrown.getMessage();
        return thrown.getClass().getSimpleName()
                + message.strip().replaceAll("\\s*\\R\\s*", " ").replaceFirst("\\.$", "");
    }
}
