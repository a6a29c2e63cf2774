package dev.millrace.kernels.window;

import java.util.ArrayList;
import java.util.List;
import java.util.function.LongUnaryOperator;
import java.util.stream.IntStream;

/**
 * Partitions query rows into chains, along each of which a window only ever moves forward. A window that follows the calendar
 * moves back at a clock change, and at the end of a long month, so it needs a few chains where any other needs one.
 */
public final class MonotonicWindowChains {
    private MonotonicWindowChains() {}

    /** Whether a bound only moves forward along the rows of each key. */
    public static boolean neverDecreases(KeyTimeOrder queries, LongUnaryOperator bound) {
        long[] times = queries.times();
        for (int key = 0; key < queries.keyCount(); key++) {
            long previous = Long.MIN_VALUE;
            for (int query = queries.start(key), end = queries.start(key + 1); query < end; query++) {
                long next = bound.applyAsLong(times[query]);
                if (next < previous) {
                    return false;
                }
                previous = next;
            }
        }
        return true;
    }

    /** The positions in {@code queries} of each chain's rows, in order. No bound decreases along a key's rows in a chain. */
    public static List<int[]> of(KeyTimeOrder queries, List<LongUnaryOperator> bounds) {
        int[] chainOf = new int[queries.size()];
        List<long[]> tails = new ArrayList<>();
        long[] window = new long[bounds.size()];
        int chains = 0;
        for (int key = 0; key < queries.keyCount(); key++) {
            tails.clear();
            for (int query = queries.start(key); query < queries.start(key + 1); query++) {
                for (int i = 0; i < window.length; i++) {
                    window[i] = bounds.get(i).applyAsLong(queries.times()[query]);
                }
                chainOf[query] = extend(tails, window);
            }
            chains = Math.max(chains, tails.size());
        }
        return IntStream.range(0, chains)
                .mapToObj(chain -> IntStream.range(0, chainOf.length)
                        .filter(query -> chainOf[query] == chain)
                        .toArray())
                .toList();
    }

    /** Adds a window to the first chain that it can follow, or to a new one. */
    private static int extend(List<long[]> tails, long[] window) {
        for (int chain = 0; chain < tails.size(); chain++) {
            if (follows(window, tails.get(chain))) {
                System.arraycopy(window, 0, tails.get(chain), 0, window.length);
                return chain;
            }
        }
        tails.add(window.clone());
        return tails.size() - 1;
    }

    private static boolean follows(long[] window, long[] tail) {
        for (int i = 0; i < window.length; i++) {
            if (window[i] < tail[i]) {
                return false;
            }
        }
        return true;
    }
}
