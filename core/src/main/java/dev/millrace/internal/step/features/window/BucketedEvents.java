package dev.millrace.internal.step.features.window;

import static java.util.Objects.requireNonNull;

import dev.millrace.internal.duckdb.DataChunk;
import dev.millrace.internal.exec.TaskContext;
import dev.millrace.internal.plan.time.TimeExtent;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.Query;
import dev.millrace.internal.vector.BucketedBatch;
import dev.millrace.internal.vector.ColumnVector;
import dev.millrace.kernels.window.KeyBuckets;
import dev.millrace.kernels.window.KeyTimeOrder;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Rows pulled out of DuckDB into arrays, in buckets of keys that can each be put in the order of key and time. */
final class BucketedEvents {
    /** The batch's first vector holds the times, so the caller's columns are one further on. */
    private final BucketedBatch batch;

    private final KeyBuckets buckets;
    private final int keyCount;
    private final int[] chunkKeys = new int[DataChunk.MAX_ROWS];
    private final int @Nullable [] slots;
    private int[] keys;
    private int size;

    private BucketedEvents(Dictionaries codes, List<ColumnVector> columns, long rows, boolean keepSlots) {
        this.batch = new BucketedBatch(codes.bucketBits(), rows);
        this.buckets = batch.buckets();
        this.keyCount = buckets.keysInEach(codes.keyCount());
        this.keys = new int[batch.capacity()];
        this.slots = keepSlots ? new int[Math.toIntExact(rows)] : null;
        batch.add(new ColumnVector(TimeExtent.TIME));
        columns.forEach(batch::add);
    }

    /** Pulls the key's code, the time and some columns of about this many events. The vectors start empty. */
    static BucketedEvents ofEvents(
            TaskContext context, Dictionaries codes, Query query, List<ColumnVector> columns, long aboutRows) {
        return new BucketedEvents(codes, columns, aboutRows + aboutRows / 64, false).pull(context, query);
    }

    /** The same for exactly this many query rows, whose slots are kept so that they can be answered in order. */
    static BucketedEvents ofAsks(TaskContext context, Dictionaries codes, Query query, Column id, long rows) {
        return new BucketedEvents(codes, List.of(new ColumnVector(id)), rows, true).pull(context, query);
    }

    private BucketedEvents pull(TaskContext context, Query query) {
        context.pull(
                query,
                Stream.concat(Stream.of(Dictionaries.KEY), batch.vectors().stream().map(ColumnVector::column))
                        .toList(),
                this::append);
        return this;
    }

    private void append(DataChunk chunk) {
        int rows = chunk.rows();
        chunk.copyInts(0, chunkKeys);
        int[] chunkSlots = batch.assign(chunkKeys, rows);
        if (keys.length < batch.capacity()) {
            keys = Arrays.copyOf(keys, batch.capacity());
        }
        putKeys(chunkSlots, rows);
        chunk.copyTo(1, batch, 0);
        if (slots != null) {
            System.arraycopy(chunkSlots, 0, slots, size, rows);
        }
        size += rows;
    }

    private void putKeys(int[] chunkSlots, int rows) {
        for (int row = 0; row < rows; row++) {
            keys[chunkSlots[row]] = chunkKeys[row];
        }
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
    ColumnVector column(int column) {
        return batch.vectors().get(1 + column);
    }

    /** A column of zeros by slot, for a {@link Bucket} to fill. */
    ColumnVector newColumn(Column column) {
        return ColumnVector.ofZeros(column, buckets.slots());
    }

    /** @param tieColumn the column that orders rows of equal key and time, or -1 */
    Bucket sort(int bucket, int tieColumn) {
        long[] ties = tieColumn < 0 ? null : batch.words(bucket, 1 + tieColumn)[0];
        return new Bucket(
                bucket,
                KeyTimeOrder.of(
                        buckets.size(bucket),
                        keyCount,
                        buckets.gather(keys, bucket),
                        batch.words(bucket, 0)[0],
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
            long[][] sorted = batch.words(index, 1 + column);
            for (int word = 0; word < sorted.length; word++) {
                sorted[word] = order.arrange(sorted[word]);
            }
            return sorted;
        }

        BitSet nulls(int column) {
            return order.arrange(batch.nulls(index, 1 + column));
        }

        /** Puts a value for each of these rows, in this order, into a column by slot. */
        void put(long[] values, long[] column) {
            buckets.scatter(order.restore(values), index, column);
        }
    }
}
