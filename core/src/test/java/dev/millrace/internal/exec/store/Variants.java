package dev.millrace.internal.exec.store;

import dev.millrace.internal.exec.Task;
import dev.millrace.internal.sql.DataFile;
import dev.millrace.internal.sql.Query;
import dev.millrace.result.SourceLocation;
import java.io.Serializable;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.WildcardType;
import java.net.URI;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.platform.commons.support.ReflectionSupport;

/** Makes values of any type that a task can hold: first one value, and then others that each differ from it in one place. */
final class Variants {
    private static final List<Class<?>> CORE = ReflectionSupport.findAllClassesInClasspathRoot(
            URI.create(Task.class
                    .getProtectionDomain()
                    .getCodeSource()
                    .getLocation()
                    .toString()),
            type -> !type.isInterface() && !Modifier.isAbstract(type.getModifiers()),
            name -> true);

    private static final DataFile FILE = new DataFile("/a", "1", "a");
    private static final DataFile CHANGED_FILE = new DataFile("/a", "2", "a");

    private static final Map<Class<?>, List<Object>> LEAVES = Map.ofEntries(
            Map.entry(String.class, List.of("a", "b")),
            Map.entry(boolean.class, List.of(false, true)),
            Map.entry(Boolean.class, List.of(false, true)),
            Map.entry(char.class, List.of('a', 'b')),
            Map.entry(Character.class, List.of('a', 'b')),
            Map.entry(byte.class, List.of((byte) 1, (byte) 2)),
            Map.entry(int.class, List.of(1, 2)),
            Map.entry(Integer.class, List.of(1, 2)),
            Map.entry(long.class, List.of(1L, 2L)),
            Map.entry(Long.class, List.of(1L, 2L)),
            Map.entry(double.class, List.of(0.5, Math.nextUp(0.5))),
            Map.entry(Double.class, List.of(0.5, Math.nextUp(0.5))),
            // The arguments of the user's classes are texts and files.
            Map.entry(Serializable.class, List.of("1", "2", FILE)),
            Map.entry(DataFile.class, List.of(FILE, CHANGED_FILE)),
            Map.entry(
                    Query.class,
                    List.of(
                            Query.of("FROM {}", FILE),
                            Query.of("FROM {}", CHANGED_FILE),
                            Query.of("FROM {}", FILE).where("false"))),
            // Keys leave locations out on purpose.
            Map.entry(SourceLocation.class, List.of(new SourceLocation("a", 1, 1))));

    /** The types that are being made. One that holds itself is not expanded again. */
    private final Set<Class<?>> open = new HashSet<>();

    private Variants() {}

    static List<Object> of(Class<?> type) {
        return new Variants().make(type);
    }

    /** The concrete classes of the main code of core that are of a type. */
    static List<Class<?>> implementing(Class<?> type) {
        return CORE.stream()
                .filter(type::isAssignableFrom)
                .filter(found -> !found.isAnonymousClass())
                .sorted(Comparator.comparing(Class::getName))
                .toList();
    }

    private List<Object> make(Type type) {
        if (type instanceof WildcardType wildcard) {
            return make(wildcard.getUpperBounds()[0]);
        }
        return type instanceof ParameterizedType generic ? makeGeneric(generic) : makeClass((Class<?>) type);
    }

    private List<Object> makeGeneric(ParameterizedType type) {
        Type raw = type.getRawType();
        List<Type> arguments = List.of(type.getActualTypeArguments());
        if (raw.equals(List.class)) {
            return withEmpty(combine(arguments, List::of), List.of());
        }
        if (raw.equals(Set.class)) {
            return withEmpty(combine(arguments, Set::of), Set.of());
        }
        if (raw.equals(Optional.class)) {
            return withEmpty(combine(arguments, item -> Optional.of(item[0])), Optional.empty());
        }
        return raw.equals(Map.class)
                ? withEmpty(combine(arguments, entry -> Map.of(entry[0], entry[1])), Map.of())
                : make(raw);
    }

    private static List<Object> withEmpty(List<Object> filled, Object empty) {
        return Stream.concat(filled.stream(), Stream.of(empty)).toList();
    }

    private List<Object> makeClass(Class<?> type) {
        if (LEAVES.containsKey(type)) {
            return LEAVES.get(type);
        }
        if (type.isEnum()) {
            return List.<Object>of(type.getEnumConstants());
        }
        if (type.isArray()) {
            return combine(List.of(type.getComponentType()), item -> {
                Object array = Array.newInstance(type.getComponentType(), 1);
                Array.set(array, 0, item[0]);
                return array;
            });
        }
        if (type.getName().startsWith("java.")) {
            throw new AssertionError("no key can hold a " + type.getName() + ", which is in one of " + open);
        }
        if (!open.add(type)) {
            return List.of();
        }
        List<Object> made = Modifier.isAbstract(type.getModifiers()) ? makeSubtypes(type) : makeConcrete(type);
        open.remove(type);
        return made;
    }

    private List<Object> makeSubtypes(Class<?> type) {
        List<Class<?>> subtypes = type.isSealed() ? List.of(type.getPermittedSubclasses()) : implementing(type);
        return subtypes.stream().flatMap(subtype -> make(subtype).stream()).toList();
    }

    /** Transient fields are left unset, as they are how a class keeps something out of a key. */
    private List<Object> makeConcrete(Class<?> type) {
        List<Field> fields = Stream.of(type.getDeclaredFields())
                .filter(field -> (field.getModifiers() & (Modifier.STATIC | Modifier.TRANSIENT)) == 0)
                .toList();
        return combine(fields.stream().map(Field::getGenericType).toList(), values -> {
            try {
                return type.isRecord() ? construct(type, fields, values) : allocate(type, fields, values);
            } catch (ReflectiveOperationException e) {
                throw new LinkageError("cannot make a " + type.getName() + " of " + Arrays.toString(values), e);
            }
        });
    }

    private static Object construct(Class<?> type, List<Field> fields, Object[] values)
            throws ReflectiveOperationException {
        Constructor<?> canonical =
                type.getDeclaredConstructor(fields.stream().map(Field::getType).toArray(Class<?>[]::new));
        canonical.setAccessible(true);
        return canonical.newInstance(values);
    }

    /** Sets the fields directly, as deserialisation would, since a constructor may need a server or a compiler. */
    private static Object allocate(Class<?> type, List<Field> fields, Object[] values)
            throws ReflectiveOperationException {
        Class<?> factory = Class.forName("sun.reflect.ReflectionFactory");
        Constructor<?> blank = (Constructor<?>) factory.getMethod(
                        "newConstructorForSerialization", Class.class, Constructor.class)
                .invoke(factory.getMethod("getReflectionFactory").invoke(null), type, Object.class.getConstructor());
        Object made = blank.newInstance();
        for (int i = 0; i < values.length; i++) {
            fields.get(i).setAccessible(true);
            fields.get(i).set(made, values[i]);
        }
        return made;
    }

    /** Builds from the first value of each type, and then from each other value of one type at a time. */
    private List<Object> combine(List<Type> types, Function<Object[], Object> build) {
        List<List<Object>> choices = types.stream().map(this::make).toList();
        if (choices.contains(List.of())) {
            return List.of();
        }
        Object[] first = choices.stream().map(values -> values.get(0)).toArray();
        List<Object> made = new ArrayList<>(List.of(build.apply(first)));
        for (int i = 0; i < first.length; i++) {
            for (Object other : choices.get(i).subList(1, choices.get(i).size())) {
                Object[] changed = first.clone();
                changed[i] = other;
                made.add(build.apply(changed));
            }
        }
        return made;
    }
}
