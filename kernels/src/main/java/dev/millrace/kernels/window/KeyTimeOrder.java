package dev.millrace.kernels.window;

import java.util.Arrays;
import java.util.BitSet;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The order of some rows by key, then time, then tie-break, then arrival.
 *
 * <p>One counting sort by key, and a sort by time only for the keys whose rows then prove to be out of time order. Rows
 * that arrive in time order therefore cost linear time.
 */
public final class KeyTimeOrder {
    private final int size;
    private final int[] keyStarts;

    /** Null if the rows arrived in this order. Columns are then handed back as they are, not copied. */
    private final int @Nullable [] positions;

    private final long[] times;

    private KeyTimeOrder(int size, int[] keyStarts, int @Nullable [] positions, long[] times) {
        this.size = size;
        this.keyStarts = keyStarts;
        this.positions = positions;
        this.times = times;
    }

    /**
     * Orders the first {@code size} rows.
     *
     * @param keys each row's key, in [0, keyCount); this array is taken over and overwritten
     * @param ties orders rows of equal key and time, or null to keep them as they arrived
     */
    public static KeyTimeOrder of(int size, int keyCount, int[] keys, long[] times, long @Nullable [] ties) {
        int[] keyStarts = new int[keyCount + 1];
        boolean tiesAscend = ties == null || ascends(ties, 0, size);
        boolean inTimeOrder = tiesAscend && ascends(times, 0, size);
        if (size > 0 && inTimeOrder && allEqual(keys, size)) {
            Arrays.fill(keyStarts, keys[0] + 1, keyCount + 1, size);
            return new KeyTimeOrder(size, keyStarts, null, times);
        }
        sortByKey(keys, size, keyStarts);
        long[] sorted = new long[size];
        for (int row = 0; row < size; row++) {
            sorted[keys[row]] = times[row];
        }
        KeyTimeOrder order = new KeyTimeOrder(size, keyStarts, keys, sorted);
        if (!inTimeOrder) {
            order.sortEachKey(keys, tiesAscend ? null : ties);
        }
        return order;
    }

    /**
     * A stable counting sort, which replaces each of the first {@code size} keys by its row's position.
     *
     * @param keyStarts zeros, which become the first position of each key, and then the size
     */
    static void sortByKey(int[] keys, int size, int[] keyStarts) {
        for (int row = 0; row < size; row++) {
            keyStarts[keys[row] + 1]++;
        }
        for (int key = 1; key < keyStarts.length; key++) {
            keyStarts[key] += keyStarts[key - 1];
        }
        int[] next = keyStarts.clone();
        for (int row = 0; row < size; row++) {
            keys[row] = next[keys[row]]++;
        }
    }

    /** Orders rows that are already grouped by key. The times are taken over, and sorted in place. */
    static KeyTimeOrder ofGroups(int[] keyStarts, long[] times, long @Nullable [] ties) {
        int size = keyStarts[keyStarts.length - 1];
        boolean tiesAscend = ties == null || eachAscends(ties, keyStarts);
        if (tiesAscend && eachAscends(times, keyStarts)) {
            return new KeyTimeOrder(size, keyStarts, null, times);
        }
        int[] positions = new int[size];
        Arrays.setAll(positions, row -> row);
        KeyTimeOrder order = new KeyTimeOrder(size, keyStarts, positions, times);
        order.sortEachKey(positions, tiesAscend ? null : ties);
        return order;
    }

    private static boolean eachAscends(long[] values, int[] keyStarts) {
        for (int key = 0; key + 1 < keyStarts.length; key++) {
            if (!ascends(values, keyStarts[key], keyStarts[key + 1])) {
                return false;
            }
        }
        return true;
    }

    private void sortEachKey(int[] positions, long @Nullable [] ties) {
        int[] rows = null;
        TimeSort sorter = new TimeSort(times, ties);
        for (int key = 0; key < keyCount(); key++) {
            int start = keyStarts[key];
            int end = keyStarts[key + 1];
            if (ties == null && ascends(times, start, end)) {
                continue;
            }
            if (rows == null) {
                rows = new int[size];
                invert(positions, 0, size, rows);
            }
            sorter.sort(rows, start, end);
            invert(rows, start, end, positions);
        }
    }

    private static void invert(int[] permutation, int start, int end, int[] inverse) {
        for (int i = start; i < end; i++) {
            inverse[permutation[i]] = i;
        }
    }

    private static boolean allEqual(int[] keys, int size) {
        return Arrays.equals(keys, 0, size - 1, keys, 1, size);
    }

    /** Whether the values in [start, end) never decrease. */
    public static boolean ascends(long[] values, int start, int end) {
        for (int i = start + 1; i < end; i++) {
            if (values[i] < values[i - 1]) {
                return false;
            }
        }
        return true;
    }

    public int size() {
        return size;
    }

    public int keyCount() {
        return keyStarts.length - 1;
    }

    /** The first position of a key's rows, which end where the next key's start. {@code keyCount()} gives the size. */
    public int start(int key) {
        return keyStarts[key];
    }

    /** The positions of each key's rows. */
    public RowRanges ranges() {
        return new RowRanges(Arrays.copyOf(keyStarts, keyCount()), Arrays.copyOfRange(keyStarts, 1, keyStarts.length));
    }

    /** The times, in this order. The array is shared, not copied, and may be longer than the size. */
    public long[] times() {
        return times;
    }

    /** Orders these rows again, by key and by their time plus a delay. The delays are given in this order. */
    public KeyTimeOrder delayedBy(long[] delays) {
        int[] keys = new int[size];
        for (int key = 0; key < keyCount(); key++) {
            Arrays.fill(keys, keyStarts[key], keyStarts[key + 1], key);
        }
        long[] delayed = new long[size];
        Arrays.setAll(delayed, position -> times[position] + delays[position]);
        return of(size, keyCount(), keys, delayed, null);
    }

    /** The order of the rows at some positions alone, which ascend. */
    public KeyTimeOrder only(int[] chosen) {
        int[] starts = IntStream.of(keyStarts)
                .map(start -> Arrays.binarySearch(chosen, start))
                .map(found -> found < 0 ? -found - 1 : found)
                .toArray();
        long[] chosenTimes =
                IntStream.of(chosen).mapToLong(position -> times[position]).toArray();
        return new KeyTimeOrder(chosen.length, starts, null, chosenTimes);
    }

    /** The positions whose next row has the same key and time. */
    public BitSet followedAtOnce() {
        long[] followed = new long[size / Long.SIZE + 1];
        for (int key = 0; key < keyCount(); key++) {
            for (int position = keyStarts[key], last = keyStarts[key + 1] - 1; position < last; position++) {
                followed[position >>> 6] |= (times[position] == times[position + 1] ? 1L : 0) << position;
            }
        }
        return BitSet.valueOf(followed);
    }

    /** Puts a column that is in arrival order into this order. */
    public long[] arrange(long[] column) {
        if (positions == null) {
            return column;
        }
        long[] arranged = new long[size];
        for (int row = 0; row < size; row++) {
            arranged[positions[row]] = column[row];
        }
        return arranged;
    }

    /** Puts a set of rows, numbered in arrival order, into this order. */
    public BitSet arrange(BitSet rows) {
        if (positions == null) {
            return rows;
        }
        BitSet arranged = new BitSet();
        for (int row = rows.nextSetBit(0); row >= 0; row = rows.nextSetBit(row + 1)) {
            arranged.set(positions[row]);
        }
        return arranged;
    }

    /** Puts a column that is in this order back into arrival order. */
    public long[] restore(long[] column) {
        if (positions == null) {
            return column;
        }
        long[] restored = new long[size];
        for (int row = 0; row < size; row++) {
            restored[row] = column[positions[row]];
        }
        return restored;
    }
}
