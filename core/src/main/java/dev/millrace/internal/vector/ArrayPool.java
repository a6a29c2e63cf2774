package dev.millrace.internal.vector;

import java.lang.ref.WeakReference;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Large arrays that their last user has given back. Memory that the process has not touched yet costs a page fault and is
 * zeroed twice, which takes longer than most kernels do. The pool holds its arrays weakly, so it never keeps memory from
 * the collector: it only reuses what would otherwise lie dead until the next full collection.
 */
public final class ArrayPool<T> {
    public static final ArrayPool<long[]> LONGS = new ArrayPool<>(long[]::new);
    public static final ArrayPool<double[]> DOUBLES = new ArrayPool<>(double[]::new);
    public static final ArrayPool<int[]> INTS = new ArrayPool<>(int[]::new);

    /** Shorter arrays seldom outlive the young generation, whose memory is reused anyway. */
    private static final int MIN_LENGTH = 1 << 13;

    private final IntFunction<T> create;
    private final List<WeakReference<T>> free = new ArrayList<>();

    private ArrayPool(IntFunction<T> create) {
        this.create = create;
    }

    /** An array of at least this length and at most twice it, whose items are undefined. */
    public T take(int length) {
        T used = length < MIN_LENGTH ? null : removeShortest(length);
        return used == null ? create.apply(length) : used;
    }

    /** Takes back an array, which nothing may read or write again. */
    public void give(T array) {
        if (Array.getLength(array) >= MIN_LENGTH) {
            synchronized (this) {
                free.add(new WeakReference<>(array));
            }
        }
    }

    private synchronized @Nullable T removeShortest(int length) {
        free.removeIf(reference -> reference.refersTo(null));
        T shortest = null;
        int index = -1;
        long limit = 2L * length + 1;
        for (int i = 0; i < free.size(); i++) {
            T array = free.get(i).get();
            if (array != null && Array.getLength(array) >= length && Array.getLength(array) < limit) {
                shortest = array;
                index = i;
                limit = Array.getLength(array);
            }
        }
        if (shortest != null) {
            free.remove(index);
        }
        return shortest;
    }
}
