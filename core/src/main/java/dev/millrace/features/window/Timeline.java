package dev.millrace.features.window;

import static java.util.Objects.requireNonNull;

import dev.millrace.duck.Chunk;
import dev.millrace.kernels.window.KeyTimeOrder;
import dev.millrace.sql.Column;
import dev.millrace.sql.Query;
import dev.millrace.task.Workbench;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Rows pulled out of DuckDB into arrays, and put in the order of their keys and times. */
final class Timeline {
    /** @param words how many words of each value to keep; with none, only its nulls are noted */
    record Pulled(Column column, int words) {}

    private static final int MOST_ROWS = Integer.MAX_VALUE - 8;

    private final List<long[][]> words = new ArrayList<>();
    private final List<BitSet> nulls = new ArrayList<>();
    private int size;
    private int[] keys;
    private long[][] times;
    private @Nullable KeyTimeOrder order;

    private Timeline(List<Pulled> columns, int capacity) {
        this.keys = new int[capacity];
        this.times = new long[1][capacity];
        for (Pulled column : columns) {
            words.add(new long[column.words()][capacity]);
            nulls.add(new BitSet());
        }
    }

    /** Pulls the key's code, the time and these columns, which stay in the order in which they arrive. */
    static Timeline pull(Workbench bench, Query query, List<Pulled> columns, long expectedRows) {
        Timeline timeline = new Timeline(columns, (int) Math.min(MOST_ROWS, expectedRows + expectedRows / 64 + 1024));
        List<Column> all = Stream.concat(
                        Stream.of(Codes.KEY, Extent.TIME), columns.stream().map(Pulled::column))
                .toList();
        bench.pull(query, all, timeline::append);
        return timeline;
    }

    private void append(Chunk chunk) {
        if (chunk.rows() > keys.length - size) {
            grow((long) size + chunk.rows());
        }
        chunk.copy(0, keys, size);
        chunk.copy(1, times, size);
        for (int column = 0; column < words.size(); column++) {
            chunk.copy(column + 2, words.get(column), size);
            chunk.copyNulls(column + 2, nulls.get(column), size);
        }
        size += chunk.rows();
    }

    private void grow(long needed) {
        if (needed > MOST_ROWS) {
            throw new OutOfMemoryError("more rows than an array holds");
        }
        int capacity = (int) Math.min(MOST_ROWS, needed + needed / 4);
        keys = Arrays.copyOf(keys, capacity);
        times[0] = Arrays.copyOf(times[0], capacity);
        words.forEach(column -> Arrays.setAll(column, word -> Arrays.copyOf(column[word], capacity)));
    }

    /** @param tieColumn the column that orders rows of equal key and time, or -1 */
    KeyTimeOrder sort(int keyCount, int tieColumn) {
        order = KeyTimeOrder.of(size, keyCount, keys, times[0], tieColumn < 0 ? null : take(tieColumn)[0]);
        times = new long[0][];
        return order;
    }

    /** Hands over a column as it arrived. Its arrays may be longer than the rows. */
    long[][] take(int column) {
        return words.set(column, new long[0][]);
    }

    /** Hands over a column in sorted order. */
    long[][] takeSorted(int column) {
        long[][] taken = take(column);
        Arrays.setAll(taken, word -> requireNonNull(order).arrange(taken[word]));
        return taken;
    }

    BitSet sortedNulls(int column) {
        return requireNonNull(order).arrange(nulls.get(column));
    }
}
