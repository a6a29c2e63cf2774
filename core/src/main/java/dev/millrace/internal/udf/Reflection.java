package dev.millrace.internal.udf;

import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import java.lang.reflect.RecordComponent;
import java.util.stream.Stream;

/** Lookups on the user's classes that {@link Class} lacks. */
public final class Reflection {
    private Reflection() {}

    /** The wrapper of a primitive type, or any other type itself. */
    public static Class<?> boxed(Class<?> type) {
        return MethodType.methodType(type).wrap().returnType();
    }

    /** The constructor that takes all the components of a record. It can be called even if it is private. */
    public static <R> Constructor<R> canonicalConstructor(Class<R> record) throws NoSuchMethodException {
        Constructor<R> constructor = record.getDeclaredConstructor(Stream.of(record.getRecordComponents())
                .map(RecordComponent::getType)
                .toArray(Class<?>[]::new));
        constructor.setAccessible(true);
        return constructor;
    }
}
