package dev.millrace.internal.step.features.eval;

import static java.util.Objects.requireNonNull;

import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.plan.time.TimeExtent;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.SqlType;
import dev.millrace.internal.vector.Batch;
import dev.millrace.internal.vector.BucketedBatch;
import dev.millrace.internal.vector.ColumnVector;
import dev.millrace.kernels.window.KeyBuckets;
import dev.millrace.kernels.window.KeyTimeOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Events, summaries or query rows in memory, each with the code of its key and its time. They are partitioned by key into
 * buckets, which are sorted and evaluated one at a time. A row's index in the vectors is its slot.
 */
public final class KeyedBatch {
    /**
     * The codes of keys, which all the batches of one evaluation must share. They are in [0, count). Code 0 is for query
     * rows whose key is null, and no event has it.
     *
     * @param bucketBits how many low bits of a code pick its bucket
     */
    public record Keys(int count, int bucketBits) {
        /** The events that a bucket aims for. Its arrays then fit in a core's second-level cache. */
        private static final int BUCKET_ROWS = 1 << 15;

        /** With more buckets, partitioning the rows would itself miss the cache. */
        private static final int MAX_BUCKETS = 256;

        /** Chooses the number of buckets for about this many events. */
        public static Keys of(int count, long events) {
            long buckets = Math.max(1, Math.min(Math.min(MAX_BUCKETS, count - 1), events / BUCKET_ROWS));
            return new Keys(count, Long.numberOfTrailingZeros(Long.highestOneBit(buckets)));
        }
    }

    /** Its first vector holds the times, so the caller's columns are one further on. */
    private final BucketedBatch batch;

    private final KeyBuckets buckets;
    private final Keys codes;
    private final int @Nullable [] slots;

    /** By slot, the number of each row's key within its bucket. */
    private int[] keys;

    private int size;

    private KeyedBatch(Keys codes, List<ColumnVector> columns, long rows, boolean keepSlots) {
        this.batch = new BucketedBatch(codes.bucketBits(), rows);
        this.buckets = batch.buckets();
        this.codes = codes;
        this.keys = new int[batch.capacity()];
        this.slots = keepSlots ? new int[Math.toIntExact(rows)] : null;
        batch.add(new ColumnVector(TimeExtent.TIME));
        columns.forEach(batch::add);
    }

    /**
     * An empty batch for about this many events. After the time it has each input of the plan, in its encoding, then the
     * delay if events may be late, and then the sequence.
     *
     * @param sequence a column that orders events of equal key and time; without one, they keep the order of appending
     */
    public static KeyedBatch forEvents(FeaturePlan plan, Keys codes, Optional<Column> sequence, long expectedRows) {
        List<ColumnVector> columns = new ArrayList<>();
        for (int input = 0; input < plan.inputs().size(); input++) {
            String name = plan.inputColumn(input).name();
            Column values = new Column(name, plan.inputs().get(input).type());
            Column presence = new Column(name, SqlType.BOOLEAN);
            columns.add(plan.needsValues(input) ? new ColumnVector(values) : ColumnVector.validityOnly(presence));
        }
        if (plan.late()) {
            columns.add(new ColumnVector(TimeExtent.DELAY));
        }
        sequence.ifPresent(column -> columns.add(new ColumnVector(column)));
        return new KeyedBatch(codes, columns, expectedRows + expectedRows / 64, false);
    }

    /** An empty batch for summaries. After the time it has the columns that {@link FeatureEvaluator#states} gives. */
    public static KeyedBatch forSummaries(FeaturePlan plan, Keys codes) {
        List<List<Column>> states = Lists.indexed(plan.folds().size(), plan::stateWords);
        List<ColumnVector> columns = Lists.flatMap(states, words -> Lists.map(words, ColumnVector::new));
        return new KeyedBatch(codes, columns, codes.count() + codes.count() / 64, false);
    }

    /** An empty batch for exactly this many query rows. After the time it has a column that is passed to the results. */
    public static KeyedBatch forQueries(Keys codes, Column id, long rows) {
        return new KeyedBatch(codes, List.of(new ColumnVector(id)), rows, true);
    }

    /** The time, and then the other columns. */
    public List<Column> columns() {
        return Lists.map(batch.vectors(), ColumnVector::column);
    }

    /**
     * Adds rows.
     *
     * @param keyCodes the code of each row's key; the array is overwritten
     * @param fill writes the {@link #columns} of the rows to the slots that {@link BucketedBatch#assigned} gives
     */
    public void append(int[] keyCodes, int rows, Consumer<BucketedBatch> fill) {
        int[] assigned = batch.assign(keyCodes, rows);
        if (keys.length < batch.capacity()) {
            keys = Arrays.copyOf(keys, batch.capacity());
        }
        putKeys(keyCodes, assigned, rows);
        fill.accept(batch);
        if (slots != null) {
            System.arraycopy(assigned, 0, slots, size, rows);
        }
        size += rows;
    }

    private void putKeys(int[] from, int[] assigned, int rows) {
        for (int row = 0; row < rows; row++) {
            keys[assigned[row]] = from[row];
        }
    }

    /** The slot of each query row, in the order of appending. */
    public int[] slots() {
        return requireNonNull(slots);
    }

    /** The column that identifies query rows, by slot. */
    public ColumnVector ids() {
        return batch.vectors().get(1);
    }

    /** The ids, and then some columns that {@link #newColumn} made. */
    Batch withIds(List<ColumnVector> columns) {
        return new Batch(Lists.concat(List.of(ids()), columns), buckets.slots());
    }

    int bucketCount() {
        return buckets.count();
    }

    boolean isEmpty(int bucket) {
        return buckets.size(bucket) == 0;
    }

    /** A column of zeros by slot, for a {@link Bucket} to fill. */
    ColumnVector newColumn(Column column) {
        return ColumnVector.ofZeros(column, buckets.slots());
    }

    /** @param tieColumn the column that orders rows of equal key and time, or -1 */
    Bucket sort(int bucket, int tieColumn) {
        long[] ties = tieColumn < 0 ? null : batch.words(bucket, 1 + tieColumn)[0];
        int keyCount = buckets.keysInEach(codes.count());
        int[] keyOfRow = buckets.gather(keys, bucket);
        long[] times = batch.words(bucket, 0)[0];
        return new Bucket(bucket, KeyTimeOrder.of(buckets.size(bucket), keyCount, keyOfRow, times, ties));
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

        /** The code of a key, from its number within this bucket. */
        int code(int key) {
            return key << codes.bucketBits() | index;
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
