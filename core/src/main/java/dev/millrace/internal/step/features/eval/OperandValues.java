package dev.millrace.internal.step.features.eval;

import dev.millrace.internal.aggregate.Fold;
import dev.millrace.kernels.aggregate.AggregateStates;
import dev.millrace.kernels.aggregate.MergeableAggregate;
import dev.millrace.kernels.window.KeyTimeOrder;
import dev.millrace.kernels.window.NullCompaction;
import dev.millrace.kernels.window.RowRanges;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The values of one operand in one bucket, in the order of key and time, without the events that do not count. */
final class OperandValues {
    private final KeyTimeOrder order;
    private final NullCompaction compaction;

    /** The events that count although their value is null. */
    private final BitSet nulls;

    private final long[][] words;
    private final Map<RowRanges, RowRanges> compacted = new HashMap<>();
    private final Map<RowRanges, long[]> counts = new HashMap<>();
    private long @Nullable [][] withTimes;

    OperandValues(KeyedBatch.Bucket bucket, Fold.Operand operand) {
        this.order = bucket.order();
        BitSet missing = bucket.nulls(operand.selector());
        int first = operand.inputs().get(0);
        this.nulls = first == operand.selector() ? new BitSet() : bucket.nulls(first);
        if (operand.lastOfInstant()) {
            missing.or(order.followedAtOnce());
        }
        this.compaction = new NullCompaction(missing);
        this.words = operand.inputs().stream()
                .flatMap(input -> Stream.of(bucket.values(input)))
                .map(this::withNullsZeroed)
                .map(compaction::compact)
                .toArray(long[][]::new);
    }

    /** The word under a null is undefined, and might not be a valid value of its type. */
    private long[] withNullsZeroed(long[] column) {
        nulls.stream().forEach(row -> column[row] = 0);
        return column;
    }

    /** For each event, 1 if it has a value and otherwise 0, and its time. */
    long[][] presenceWithTimes() {
        long[] flags = new long[order.size()];
        Arrays.fill(flags, 1);
        nulls.stream().forEach(row -> flags[row] = 0);
        return new long[][] {compaction.compact(flags), withTimes()[words.length]};
    }

    NullCompaction compaction() {
        return compaction;
    }

    long[][] words() {
        return words;
    }

    /** The words of each value, and then its time. */
    long[][] withTimes() {
        if (withTimes == null) {
            withTimes = Arrays.copyOf(words, words.length + 1);
            withTimes[words.length] = compaction.compact(order.times());
        }
        return withTimes;
    }

    /** For each of some other rows, how many values are before it in the order of key and time. */
    int[] before(KeyTimeOrder others) {
        return IntStream.of(RowRanges.seek(order, others, time -> time))
                .map(compaction::presentBefore)
                .toArray();
    }

    /** Turns ranges of events into ranges of these values. */
    RowRanges ranges(RowRanges ofEvents) {
        return compacted.computeIfAbsent(ofEvents, compaction::compact);
    }

    /** The state of each range of some of this operand's words. The ranges are counted once for all aggregates. */
    AggregateStates slide(MergeableAggregate aggregate, long[][] values, RowRanges ranges) {
        return new AggregateStates(counts.computeIfAbsent(ranges, RowRanges::lengths), aggregate.slide(values, ranges));
    }
}
