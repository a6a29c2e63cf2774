package dev.millrace.internal.step.insights;

import static java.util.Objects.requireNonNull;

import dev.millrace.internal.aggregate.AggregateKernel;
import dev.millrace.internal.aggregate.Fold;
import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.base.files.ArrayReader;
import dev.millrace.internal.base.files.ArrayWriter;
import dev.millrace.kernels.aggregate.AggregateStates;
import dev.millrace.kernels.aggregate.MergeableAggregate;
import dev.millrace.kernels.window.KeyTimeOrder;
import dev.millrace.kernels.window.NullCompaction;
import dev.millrace.kernels.window.RowRanges;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The items of one range of subjects, each with the state of every fold that merges.
 *
 * @param rows how many rows each has
 * @param states by the number of the fold
 */
@SuppressWarnings("ArrayRecordComponent") // never compared
record ItemAggregateStates(long[] items, long[] rows, Map<Integer, AggregateStates> states) {
    /** Reduces the rows of a bucket. */
    static ItemAggregateStates of(
            QuestionProgram program, SubjectBuckets pulled, int bucket, ItemDictionary numbering) {
        int size = pulled.size(bucket);
        int[] numbers = numbering.of(pulled.items(bucket), size);
        KeyTimeOrder order = KeyTimeOrder.of(size, numbering.size(), numbers, new long[size], null);
        RowRanges ranges = order.ranges();
        Map<Integer, AggregateStates> states = new TreeMap<>();
        for (int number : program.folds(false)) {
            Fold fold = program.folds().get(number);
            NullCompaction compaction = new NullCompaction(order.arrange(pulled.skipped(bucket, fold)));
            long[][] values = fold.kernel().reads() == AggregateKernel.Reads.NOTHING
                    ? new long[0][]
                    : Stream.of(pulled.values(bucket, fold))
                            .map(order::arrange)
                            .map(compaction::compact)
                            .toArray(long[][]::new);
            RowRanges counted = compaction.compact(ranges);
            states.put(
                    number,
                    new AggregateStates(
                            counted.lengths(), program.aggregate(number).slide(values, counted)));
        }
        return new ItemAggregateStates(numbering.items(), ranges.lengths(), states);
    }

    /** The items of several blocks as one. */
    static ItemAggregateStates merge(
            QuestionProgram program, List<ItemAggregateStates> blocks, ItemDictionary numbering) {
        List<int[]> targets = Lists.map(blocks, block -> numbering.of(block.items, block.items.length));
        long[] rows = new long[numbering.size()];
        for (int block = 0; block < blocks.size(); block++) {
            int[] target = targets.get(block);
            long[] more = blocks.get(block).rows;
            for (int item = 0; item < target.length; item++) {
                rows[target[item]] += more[item];
            }
        }
        Map<Integer, AggregateStates> states = new TreeMap<>();
        for (int fold : program.folds(false)) {
            MergeableAggregate aggregate = program.aggregate(fold);
            AggregateStates merged = new AggregateStates(numbering.size(), aggregate.width());
            for (int block = 0; block < blocks.size(); block++) {
                int[] target = targets.get(block);
                merged.absorb(
                        aggregate,
                        blocks.get(block).of(fold),
                        IntStream.range(0, target.length).toArray(),
                        target,
                        target.length);
            }
            states.put(fold, merged);
        }
        return new ItemAggregateStates(numbering.items(), rows, states);
    }

    static ItemAggregateStates read(ArrayReader arrays, QuestionProgram program, QuestionSets kinds, int firstSubject)
            throws IOException {
        long[] items = arrays.longs();
        int[] kindOfItem = kinds.read(arrays);
        for (int item = 0; item < items.length; item++) {
            items[item] = SubjectItemKey.of(firstSubject + (int) items[item], kindOfItem[item]);
        }
        long[] rows = arrays.longs();
        Map<Integer, AggregateStates> states = new TreeMap<>();
        for (int fold : program.folds(false)) {
            long[] counts = arrays.longs();
            long[][] words = new long[program.aggregate(fold).width()][];
            for (int word = 0; word < words.length; word++) {
                words[word] = arrays.longs();
            }
            states.put(fold, new AggregateStates(counts, words));
        }
        return new ItemAggregateStates(items, rows, states);
    }

    void write(ArrayWriter arrays, QuestionSets kinds, int firstSubject) throws IOException {
        long[] subjects = items.clone();
        int[] kindOfItem = SubjectItemKey.takeKinds(subjects, firstSubject);
        arrays.longs(subjects);
        kinds.write(arrays, kindOfItem);
        arrays.longs(rows);
        for (AggregateStates ofFold : states.values()) {
            arrays.longs(ofFold.counts());
            for (long[] word : ofFold.words()) {
                arrays.longs(word);
            }
        }
    }

    AggregateStates of(int fold) {
        return requireNonNull(states.get(fold));
    }
}
