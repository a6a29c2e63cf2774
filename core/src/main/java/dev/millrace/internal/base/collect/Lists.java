package dev.millrace.internal.base.collect;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The commonest ways to make one list from others. Every result is unmodifiable, and keeps the order of its input. */
public final class Lists {
    private Lists() {}

    public static <T, R> List<R> map(Collection<T> items, Function<? super T, ? extends R> function) {
        // Streams take far longer than loops until they are compiled, which in a short run is mostly never.
        List<R> results = new ArrayList<>(items.size());
        for (T item : items) {
            results.add(function.apply(item));
        }
        return Collections.unmodifiableList(results);
    }

    public static <T> List<T> filter(Collection<T> items, Predicate<? super T> isKept) {
        List<T> kept = new ArrayList<>();
        for (T item : items) {
            if (isKept.test(item)) {
                kept.add(item);
            }
        }
        return Collections.unmodifiableList(kept);
    }

    /** The item for each index in [0, size). */
    public static <T> List<T> indexed(int size, IntFunction<T> item) {
        List<T> items = new ArrayList<>();
        for (int i = 0; i < size; i++) {
            items.add(item.apply(i));
        }
        return Collections.unmodifiableList(items);
    }

    /** The indices in [0, size) that pass a test. */
    public static List<Integer> indicesWhere(int size, IntPredicate isKept) {
        return IntStream.range(0, size).filter(isKept).boxed().toList();
    }

    public static <T> List<T> concat(Collection<? extends T> first, Collection<? extends T> second) {
        return Stream.<T>concat(first.stream(), second.stream()).toList();
    }

    public static <T> List<T> plus(Collection<? extends T> items, T last) {
        return concat(items, List.of(last));
    }

    public static <T, R> List<R> flatMap(Collection<T> items, Function<? super T, ? extends Collection<R>> function) {
        return items.stream().flatMap(item -> function.apply(item).stream()).toList();
    }

    /** A function of each item of one list and the item at the same index of another, which is at least as long. */
    public static <A, B, R> List<R> zip(List<A> first, List<B> second, BiFunction<A, B, R> function) {
        return indexed(first.size(), i -> function.apply(first.get(i), second.get(i)));
    }

    /** The item for each index in [0, size) that passes a test. */
    public static <T> List<T> indexedWhere(int size, IntPredicate isKept, IntFunction<T> item) {
        return IntStream.range(0, size).filter(isKept).mapToObj(item).toList();
    }

    public static <T> List<T> ofType(Collection<?> items, Class<T> type) {
        return items.stream().filter(type::isInstance).map(type::cast).toList();
    }

    public static long sum(Collection<Long> numbers) {
        return numbers.stream().mapToLong(Long::longValue).sum();
    }

    public static <T> List<T> distinct(Collection<T> items) {
        return items.stream().distinct().toList();
    }

    /** The items of some collections, one after the other, without repeats. */
    @SafeVarargs
    public static <T> List<T> union(Collection<? extends T>... collections) {
        Set<T> all = new LinkedHashSet<>();
        for (Collection<? extends T> items : collections) {
            all.addAll(items);
        }
        return List.copyOf(all);
    }

    /** The text of each item, with a separator between them. */
    public static <T> String join(Collection<T> items, String separator, Function<? super T, String> text) {
        return String.join(separator, map(items, text));
    }
}
