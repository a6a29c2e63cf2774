package dev.millrace.kernels.window;

import java.util.function.LongUnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * For each query row, the events in its window, as a range [start, end) of an ordered array.
 *
 * <p>Starts never decrease, nor do ends. That lets an aggregate slide over all keys in one pass, knowing nothing of
 * keys or times.
 */
public final class RowRanges {
    private final int[] starts;
    private final int[] ends;
    private volatile int @Nullable [] pivots;

    /** Takes over the two arrays. Both must never decrease, and no end may precede its start. */
    public RowRanges(int[] starts, int[] ends) {
        this.starts = starts;
        this.ends = ends;
    }

    /**
     * For each of {@code queries}, the position of the first event of its key at or after {@code bound} of its time.
     *
     * @param bound must never decrease as time grows
     */
    public static int[] seek(KeyTimeOrder events, KeyTimeOrder queries, LongUnaryOperator bound) {
        long[] eventTimes = events.times();
        long[] queryTimes = queries.times();
        int[] positions = new int[queries.size()];
        for (int key = 0; key < queries.keyCount(); key++) {
            int position = events.start(key);
            int limit = events.start(key + 1);
            for (int query = queries.start(key), end = queries.start(key + 1); query < end; query++) {
                position = firstAtOrAfter(eventTimes, position, limit, bound.applyAsLong(queryTimes[query]));
                positions[query] = position;
            }
        }
        return positions;
    }

    private static int firstAtOrAfter(long[] times, int from, int limit, long time) {
        int position = from;
        while (position < limit && times[position] < time) {
            position++;
        }
        return position;
    }

    /**
     * For each range, a position that cuts it in two: the end of the first range that starts at or after the previous pivot.
     * A pivot lies after the start of any range that is not empty, and no later than its end. The ranges that share one can be
     * aggregated outwards from it, which visits each value at most once in each direction. All aggregates share the array.
     */
    public int[] pivots() {
        int[] found = pivots;
        if (found == null) {
            found = new int[starts.length];
            for (int i = 0, pivot = 0; i < found.length; i++) {
                // Without a branch, which short ranges would mispredict half the time.
                pivot += (ends[i] - pivot) & ~((starts[i] - pivot) >> 31);
                found[i] = pivot;
            }
            pivots = found;
        }
        return found;
    }

    /** Each range together with the same range of another ordered array, as a range of the two arrays merged. */
    public RowRanges plus(RowRanges others) {
        return new RowRanges(sum(starts, others.starts), sum(ends, others.ends));
    }

    private static int[] sum(int[] some, int[] others) {
        return IntStream.range(0, some.length).map(i -> some[i] + others[i]).toArray();
    }

    /** What is left of each range after a part with which it starts. */
    public RowRanges after(RowRanges firstParts) {
        return new RowRanges(firstParts.ends, ends);
    }

    public int size() {
        return starts.length;
    }

    public int start(int index) {
        return starts[index];
    }

    public int end(int index) {
        return ends[index];
    }

    public long[] lengths() {
        long[] lengths = new long[starts.length];
        for (int i = 0; i < starts.length; i++) {
            lengths[i] = (long) ends[i] - starts[i];
        }
        return lengths;
    }

    public int longest() {
        int longest = 0;
        for (int i = 0; i < starts.length; i++) {
            longest = Math.max(longest, ends[i] - starts[i]);
        }
        return longest;
    }
}
