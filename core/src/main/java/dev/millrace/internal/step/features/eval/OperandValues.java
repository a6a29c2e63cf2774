package dev.millrace.internal.step.features.eval;

import dev.millrace.internal.aggregate.AggregateKernel;
import dev.millrace.internal.aggregate.Fold;
import dev.millrace.kernels.aggregate.AggregateStates;
import dev.millrace.kernels.aggregate.CategorySums;
import dev.millrace.kernels.aggregate.DoubleStatistics;
import dev.millrace.kernels.aggregate.LateEventTree;
import dev.millrace.kernels.aggregate.MergeableAggregate;
import dev.millrace.kernels.aggregate.VariableAggregate;
import dev.millrace.kernels.window.ArrivalOrder;
import dev.millrace.kernels.window.KeyTimeOrder;
import dev.millrace.kernels.window.NullCompaction;
import dev.millrace.kernels.window.RowRanges;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The values of one operand in one bucket, in the order of key and time, without the events that do not count. Any number
 * of threads may aggregate them at once.
 */
final class OperandValues {
    /** The states of one fold in a bucket's summaries. */
    record StoredStates(KeyTimeOrder order, AggregateStates states) {}

    private record CategoryRanges(List<Integer> numbers, RowRanges ranges) {}

    private final KeyTimeOrder order;
    private final NullCompaction compaction;

    /** The events that count although their value is null. */
    private final BitSet nulls;

    private final long[][] words;
    private final String[] texts;
    private final Map<RowRanges, RowRanges> compacted = new ConcurrentHashMap<>();
    private final Map<RowRanges, long[]> counts = new ConcurrentHashMap<>();
    private final Map<RowRanges, DoubleStatistics> statistics = new ConcurrentHashMap<>();
    private final Map<CategoryRanges, CategorySums> categorySums = new ConcurrentHashMap<>();
    private long @Nullable [][] withTimes;

    /** @param leftOut events that do not count, whatever their values */
    OperandValues(SortedBucket bucket, Fold.Operand operand, BitSet leftOut) {
        this.order = bucket.order();
        BitSet missing = bucket.nulls(operand.selector());
        missing.or(leftOut);
        Fold.Category category = operand.category();
        if (category != null) {
            missing.or(bucket.categories(category.input()).otherThan(category.number()));
        }
        int first = operand.inputs().get(0);
        this.nulls = first == operand.selector() ? new BitSet() : bucket.nulls(first);
        if (operand.lastOfInstant()) {
            missing.or(order.followedAtOnce());
        }
        this.compaction = new NullCompaction(missing);
        this.texts = compaction.compact(bucket.texts(first));
        this.words = operand.inputs().stream()
                .flatMap(input -> Stream.of(bucket.sharedValues(input)))
                .map(column -> nulls.isEmpty() ? column : withNullsZeroed(column.clone()))
                .map(compaction::compact)
                .toArray(long[][]::new);
    }

    /** The word under a null is undefined, and might not be a valid value of its type. */
    private long[] withNullsZeroed(long[] column) {
        nulls.stream().forEach(row -> column[row] = 0);
        return column;
    }

    /** For each event, 1 if it has a value and otherwise 0, and its time. */
    private long[][] presenceWithTimes() {
        long[] flags = new long[order.size()];
        Arrays.fill(flags, 1);
        nulls.stream().forEach(row -> flags[row] = 0);
        return new long[][] {compaction.compact(flags), withTimes()[words.length]};
    }

    /** The words of each value, and then its time. */
    private synchronized long[][] withTimes() {
        if (withTimes == null) {
            withTimes = Arrays.copyOf(words, words.length + 1);
            withTimes[words.length] = compaction.compact(order.times());
        }
        return withTimes;
    }

    /** For each of some other rows, how many values are before it in the order of key and time. */
    private int[] before(KeyTimeOrder others) {
        return IntStream.of(RowRanges.seek(order, others, time -> time))
                .map(compaction::presentBefore)
                .toArray();
    }

    /** Turns ranges of events into ranges of these values. */
    private RowRanges ranges(RowRanges ofEvents) {
        return compacted.computeIfAbsent(ofEvents, compaction::compact);
    }

    private long[][] wordsFor(AggregateKernel kernel) {
        return kernel.reads() == AggregateKernel.Reads.PRESENCE
                ? presenceWithTimes()
                : kernel.needsTimes() ? withTimes() : words;
    }

    private @Nullable ArrivalOrder arrivals(WindowRanges chain) {
        return chain.arrivals() == null ? null : chain.arrivals().compacted(compaction);
    }

    /** The result of a retractable fold for each query row of a chain. */
    AggregateStates slideRetracting(Fold fold, WindowRanges chain) {
        return fold.slideRetracting(wordsFor(fold.kernel()), ranges(chain.events()), arrivals(chain));
    }

    /** What a fold with a state of variable size needs for the query rows of a chain. */
    VariableAggregate.Windows windows(Fold fold, Optional<StoredStates> stored, WindowRanges chain) {
        RowRanges ofSummaries = chain.summaries();
        VariableAggregate.Summaries summaries = stored.isEmpty() || ofSummaries == null
                ? VariableAggregate.Summaries.none(chain.events().size())
                : new VariableAggregate.Summaries(
                        stored.get().states().texts(), before(stored.get().order()), ofSummaries);
        return new VariableAggregate.Windows(
                wordsFor(fold.kernel()), texts, ranges(chain.events()), arrivals(chain), summaries);
    }

    /**
     * The state of a mergeable fold for each query row of a chain.
     *
     * @param slide gives the states of some ranges of the values
     */
    AggregateStates states(
            Fold fold,
            MergeableAggregate aggregate,
            Function<RowRanges, AggregateStates> slide,
            Optional<StoredStates> stored,
            WindowRanges chain) {
        long[][] values = wordsFor(fold.kernel());
        RowRanges arrivedPrefix = ranges(chain.arrivedPrefix());
        RowRanges ofSummaries = chain.summaries();
        AggregateStates states;
        if (stored.isEmpty() || ofSummaries == null || ofSummaries.longest() == 0) {
            states = slide.apply(arrivedPrefix);
        } else if (order.size() == 0) {
            states = stored.get().states().slide(aggregate, ofSummaries);
        } else if (fold.kernel().order() == AggregateKernel.Order.EVENTS_AND_STATES) {
            int[] before = before(stored.get().order());
            states = stored.get().states().slideAmong(aggregate, values, before, arrivedPrefix, ofSummaries);
        } else {
            // Summaries and events never share an instant, and these states record their time if order matters, so
            // they merge in any order.
            states = stored.get().states().slide(aggregate, ofSummaries).merge(aggregate, slide.apply(arrivedPrefix));
        }
        ArrivalOrder arrivals = arrivals(chain);
        if (arrivals == null) {
            return states;
        }
        RowRanges late = ranges(chain.events()).after(arrivedPrefix);
        return states.merge(aggregate, LateEventTree.slide(aggregate, values, late, arrivals));
    }

    AggregateStates slide(AggregateKernel kernel, MergeableAggregate aggregate, RowRanges ranges) {
        return withCounts(aggregate.slide(wordsFor(kernel), ranges), ranges);
    }

    /** The same states, from the {@link DoubleStatistics} that other folds use too. */
    AggregateStates fromStatistics(MergeableAggregate aggregate, RowRanges ranges) {
        DoubleStatistics shared = statistics.computeIfAbsent(ranges, unused -> new DoubleStatistics(words[0], ranges));
        return withCounts(shared.statesOf(aggregate), ranges);
    }

    /** The ranges are counted once for all aggregates. */
    private AggregateStates withCounts(long[][] states, RowRanges ranges) {
        return new AggregateStates(counts.computeIfAbsent(ranges, RowRanges::lengths), states);
    }

    /** For the operand of some {@link SharedCategories}. */
    CategorySums categorySums(List<Integer> numbers, RowRanges ranges) {
        return categorySums.computeIfAbsent(new CategoryRanges(numbers, ranges), unused -> {
            int[] wanted = numbers.stream().mapToInt(Integer::intValue).toArray();
            return new CategorySums(words[words.length - 1], wanted, words[0], ranges);
        });
    }
}
