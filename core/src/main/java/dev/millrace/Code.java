package dev.millrace;

import static java.util.Objects.requireNonNull;

import dev.millrace.error.MillraceException;
import dev.millrace.internal.base.yaml.YamlTree;
import java.io.Serializable;
import java.lang.reflect.Modifier;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Where each worker gets its instance of your code, if not from one lambda or record that all of them share.
 *
 * @param <T> the interface that the code implements
 */
public final class Code<T> {
    /** Makes a new instance at each call. */
    @FunctionalInterface
    public interface Factory<T> extends Supplier<T>, Serializable {}

    final StepOptions settings;

    private Code(StepOptions settings) {
        this.settings = settings;
    }

    /** An instance for each worker, so that it may keep things in its fields. Like a lambda's, its results are never reused. */
    public static <T> Code<T> madeBy(Factory<T> factory) {
        return given(requireNonNull(factory), "the code");
    }

    /** A class of {@link Millrace.Builder#code}. Millrace sees all that it can load, so its results are cached. */
    public static <T> Code<T> named(String className) {
        return new Code<>(StepOptions.empty().with("class", className));
    }

    /**
     * Gives a named class a parameter: text, a number, a boolean, an enum, a {@link Duration}, a {@link Path}, or a list of
     * them.
     */
    public Code<T> param(String name, Object value) {
        ApiCall call = ApiCall.here();
        if (settings.get("class").orElseThrow() instanceof YamlTree.JavaValue) {
            throw MillraceException.mistake(
                    call.place(), "only Code.named() takes parameters. Pass '" + name + "' to the constructor.");
        }
        return new Code<>(settings.within("params", params -> params.plus(call.text(name), literal(call, value))));
    }

    private static YamlTree literal(ApiCall call, Object value) {
        if (value instanceof Collection<?> items) {
            return call.list(items.stream().map(item -> literal(call, item)));
        }
        if (value instanceof Duration duration && duration.toNanosPart() % 1_000_000 == 0) {
            return call.text(duration.toMillis() + "ms");
        }
        return value instanceof Path path
                ? call.path(path.toString())
                : call.text(value instanceof Enum<?> choice ? choice.name() : value);
    }

    /** One instance for all the workers of a process. One that has fields to set would give wrong rows, so it is refused. */
    static <T> Code<T> shared(T instance) {
        Class<?> type = instance.getClass();
        String name = type.isSynthetic() || type.isAnonymousClass() || instance instanceof LambdaStream
                ? "the lambda"
                : type.getSimpleName();
        Stream.<Class<?>>iterate(type, Objects::nonNull, Class::getSuperclass)
                .filter(own -> own != Enum.class)
                .flatMap(own -> Stream.of(own.getDeclaredFields()))
                .filter(field -> (field.getModifiers() & (Modifier.STATIC | Modifier.FINAL)) == 0)
                .findFirst()
                .ifPresent(field -> {
                    throw MillraceException.mistake(
                            ApiCall.here().place(),
                            "all workers would share the field '" + field.getName() + "' of " + name
                                    + ". Make it final, or give each an instance of its own with Code.madeBy().");
                });
        return given(() -> instance, name);
    }

    private static <T> Code<T> given(Factory<T> factory, String name) {
        ApiCall call = ApiCall.here();
        return new Code<>(call.settings().with("class", new YamlTree.JavaValue(factory, name, call.place())));
    }
}
