package dev.millrace.internal.udf.code;

import static java.util.Objects.requireNonNull;

import dev.millrace.internal.base.error.SourceText;
import dev.millrace.internal.base.text.NameSuggestions;
import dev.millrace.internal.base.yaml.YamlNode;
import dev.millrace.internal.plan.DurationLiteral;
import dev.millrace.internal.sql.DataFile;
import java.io.Serializable;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** The types that a parameter may have, and how each is written in a pipeline. A primitive goes by its boxed class. */
final class ParameterTypes {
    static final String TYPES = "String, int, long, double, boolean, BigDecimal, Duration, Path or an enum";

    private record Parser(String expected, Function<String, Object> parse) {}

    private static final Map<Class<?>, Parser> PARSERS = Map.of(
            String.class, new Parser("text", text -> text),
            Integer.class, new Parser("a whole number of up to 32 bits", Integer::valueOf),
            Long.class, new Parser("a whole number", Long::valueOf),
            // Double.valueOf would take the duration 1d for a number.
            Double.class, new Parser("a number", text -> new BigDecimal(text).doubleValue()),
            Boolean.class, new Parser("true or false", Boolean::valueOf),
            BigDecimal.class, new Parser("a number", BigDecimal::new),
            Duration.class, new Parser("a duration", Duration::parse));

    private ParameterTypes() {}

    static boolean canRead(Class<?> type) {
        return type == Path.class || type.isEnum() || PARSERS.containsKey(type);
    }

    /** Checks a value, and returns the item that {@link #value} makes it from. */
    static Serializable read(YamlNode node, Class<?> type, Function<SourceText, DataFile> files) {
        SourceText text = node.text();
        if (type == Path.class) {
            return files.apply(text);
        }
        if (type.isEnum()) {
            List<String> names = constants(type).map(Enum::name).toList();
            if (names.contains(text.value())) {
                return text.value();
            }
            return names.stream()
                    .filter(text.value()::equalsIgnoreCase)
                    .findFirst()
                    .orElseThrow(() -> text.mistake(
                            "unknown choice '" + text + "'. " + NameSuggestions.hint(text.value(), names)));
        }
        if (type == Duration.class) {
            return Duration.ofNanos(DurationLiteral.read(node).nanos()).toString();
        }
        Parser parser = requireNonNull(PARSERS.get(type));
        try {
            return type == Boolean.class
                    ? Boolean.toString(node.flag())
                    : parser.parse().apply(text.value()).toString();
        } catch (NumberFormatException malformed) {
            throw text.mistake("expected " + parser.expected() + ", not '" + text + "'.");
        }
    }

    static Object value(Serializable item, Class<?> type) {
        if (item instanceof DataFile file) {
            return LocalCodeFiles.path(file);
        }
        return type.isEnum()
                ? constants(type)
                        .filter(constant -> constant.name().equals(item))
                        .findFirst()
                        .orElseThrow()
                : requireNonNull(PARSERS.get(type)).parse().apply((String) item);
    }

    private static Stream<Enum<?>> constants(Class<?> type) {
        return Stream.of(type.getEnumConstants()).map(constant -> (Enum<?>) constant);
    }
}
