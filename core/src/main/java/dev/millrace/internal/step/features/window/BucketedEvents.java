package dev.millrace.internal.step.features.window;

import static java.util.Objects.requireNonNull;

import dev.millrace.internal.duckdb.DataChunk;
import dev.millrace.internal.exec.TaskContext;
import dev.millrace.internal.plan.time.TimeExtent;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.Query;
import dev.millrace.kernels.window.KeyBuckets;
import dev.millrace.kernels.window.KeyTimeOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Rows pulled out of DuckDB into arrays, in buckets of keys that can each be put in the order of key and time. */
final class BucketedEvents {
    /** @param words how many words of each value to keep; with none, only its nulls are noted */
    record Pulled(Column column, int words) {}

    private static final int MAX_SLOTS = Integer.MAX_VALUE - (1 << 20);

    private final KeyBuckets buckets;
    private final int keyCount;
    private final List<long[][]> words = new ArrayList<>();
    private final List<BitSet> nulls = new ArrayList<>();
    private final long[][] times;
    private final int[] chunkKeys = new int[DataChunk.MAX_ROWS];
    private final int[] chunkSlots = new int[DataChunk.MAX_ROWS];
    private final int @Nullable [] slots;
    private int[] keys;
    private int size;

    private BucketedEvents(Dictionaries codes, List<Pulled> columns, long rows, boolean keepSlots) {
        this.buckets = new KeyBuckets(codes.bucketBits());
        this.keyCount = buckets.keysInEach(codes.keyCount());
        int capacity = (int) Math.min(MAX_SLOTS, buckets.slotsFor(rows));
        this.keys = new int[capacity];
        this.times = new long[1][capacity];
        this.slots = keepSlots ? new int[Math.toIntExact(rows)] : null;
        for (Pulled column : columns) {
            words.add(new long[column.words()][capacity]);
            nulls.add(new BitSet());
        }
    }

    /** Pulls the key's code, the time and some columns of about this many events. */
    static BucketedEvents ofEvents(
            TaskContext context, Dictionaries codes, Query query, List<Pulled> columns, long aboutRows) {
        return new BucketedEvents(codes, columns, aboutRows + aboutRows / 64, false).pull(context, query, columns);
    }

    /** The same for exactly this many rows that ask, whose slots are kept so that they can be answered in order. */
    static BucketedEvents ofAsks(TaskContext context, Dictionaries codes, Query query, Column id, long rows) {
        List<Pulled> columns = List.of(new Pulled(id, 1));
        return new BucketedEvents(codes, columns, rows, true).pull(context, query, columns);
    }

    private BucketedEvents pull(TaskContext context, Query query, List<Pulled> columns) {
        context.pull(
                query,
                Stream.concat(
                                Stream.of(Dictionaries.KEY, TimeExtent.TIME),
                                columns.stream().map(Pulled::column))
                        .toList(),
                this::append);
        return this;
    }

    private void append(DataChunk chunk) {
        int rows = chunk.rows();
        chunk.copy(0, chunkKeys);
        buckets.assign(chunkKeys, rows, chunkSlots);
        if (buckets.slots() > keys.length) {
            grow();
        }
        putKeys(rows);
        copy(chunk, 1, times);
        for (int column = 0; column < words.size(); column++) {
            copy(chunk, column + 2, words.get(column));
            chunk.copyNulls(column + 2, nulls.get(column), chunkSlots);
        }
        if (slots != null) {
            System.arraycopy(chunkSlots, 0, slots, size, rows);
        }
        size += rows;
    }

    private void copy(DataChunk chunk, int column, long[][] into) {
        if (buckets.count() == 1 && into.length == 1) {
            chunk.copyWords(column, into[0], size);
        } else {
            chunk.copy(column, into, chunkSlots);
        }
    }

    private void putKeys(int rows) {
        for (int row = 0; row < rows; row++) {
            keys[chunkSlots[row]] = chunkKeys[row];
        }
    }

    private void grow() {
        if (buckets.slots() > MAX_SLOTS) {
            throw new OutOfMemoryError("more rows than an array holds");
        }
        int capacity = (int) Math.min(MAX_SLOTS, buckets.slots() * 5L / 4);
        keys = Arrays.copyOf(keys, capacity);
        times[0] = Arrays.copyOf(times[0], capacity);
        words.forEach(column -> Arrays.setAll(column, word -> Arrays.copyOf(column[word], capacity)));
    }

    int bucketCount() {
        return buckets.count();
    }

    boolean isEmpty(int bucket) {
        return buckets.size(bucket) == 0;
    }

    /** The slot of each row that asks, in the order in which they arrived. */
    int[] slots() {
        return requireNonNull(slots);
    }

    /** A column by slot. */
    long[] column(int column) {
        return words.get(column)[0];
    }

    /** A column of zeros by slot, for a {@link Bucket} to fill. */
    long[] newColumn() {
        return new long[buckets.slots()];
    }

    /** @param tieColumn the column that orders rows of equal key and time, or -1 */
    Bucket sort(int bucket, int tieColumn) {
        long[] ties = tieColumn < 0 ? null : buckets.gather(column(tieColumn), bucket);
        return new Bucket(
                bucket,
                KeyTimeOrder.of(
                        buckets.size(bucket),
                        keyCount,
                        buckets.gather(keys, bucket),
                        buckets.gather(times[0], bucket),
                        ties));
    }

    /** The rows of one bucket, in the order of key and time. */
    final class Bucket {
        private final int index;
        private final KeyTimeOrder order;

        private Bucket(int index, KeyTimeOrder order) {
            this.index = index;
            this.order = order;
        }

        KeyTimeOrder order() {
            return order;
        }

        long[][] values(int column) {
            long[][] sorted = words.get(column).clone();
            for (int word = 0; word < sorted.length; word++) {
                sorted[word] = order.arrange(buckets.gather(sorted[word], index));
            }
            return sorted;
        }

        BitSet nulls(int column) {
            return order.arrange(buckets.gather(nulls.get(column), index));
        }

        /** Puts a value for each of these rows, in this order, into a column by slot. */
        void put(long[] values, long[] column) {
            buckets.scatter(order.restore(values), index, column);
        }
    }
}
