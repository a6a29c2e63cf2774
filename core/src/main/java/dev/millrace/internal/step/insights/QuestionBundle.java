package dev.millrace.internal.step.insights;

import dev.millrace.internal.base.files.ArrayWriter;
import dev.millrace.kernels.collect.IntList;
import dev.millrace.kernels.collect.LongDictionary;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/** Some questions, and the items as those alone tell them apart. Within the bundle, each is known by its place. */
final class QuestionBundle {
    private final List<Integer> questions;
    private final QuestionSets overall;
    private final QuestionSets own = new QuestionSets();

    /** Maps each kind of row among all the questions to its kind among this bundle's. */
    private final IntList ownKinds = new IntList();

    /** For each of this bundle's kinds, the positions in the bundle of its questions. */
    private final List<int[]> places = new ArrayList<>();

    /**
     * Which items count towards which values. A cell is one question for one subject.
     *
     * @param sources an item for each of {@code cells}
     * @param counted the items that count towards any
     */
    @SuppressWarnings("ArrayRecordComponent") // never compared
    record Spread(int[] sources, int[] cells, int[] counted) {
        /** The cells that at least one row matches, in order. */
        int[] filledCells(int count) {
            boolean[] isFilled = new boolean[count];
            for (int cell : cells) {
                isFilled[cell] = true;
            }
            int[] filled = new int[count];
            int size = 0;
            for (int cell = 0; cell < count; cell++) {
                filled[size] = cell;
                size += isFilled[cell] ? 1 : 0;
            }
            return Arrays.copyOf(filled, size);
        }
    }

    QuestionBundle(List<Integer> questions, QuestionSets overall) {
        this.questions = questions;
        this.overall = overall;
    }

    List<Integer> questions() {
        return questions;
    }

    /**
     * Spreads the items of a range of subjects. They are listed one question after another, so that the states which they are
     * merged into stay in the processor's cache.
     */
    Spread spread(long[] items, int firstSubject, int subjects) {
        int[] counted = counted(items);
        int[] itemsOfKind = new int[places.size()];
        for (int item : counted) {
            itemsOfKind[ownKinds.items[SubjectItemKey.kind(items[item])]]++;
        }
        int[] next = new int[questions.size() + 1];
        for (int kind = 0; kind < itemsOfKind.length; kind++) {
            for (int place : places.get(kind)) {
                next[place + 1] += itemsOfKind[kind];
            }
        }
        for (int place = 0; place < questions.size(); place++) {
            next[place + 1] += next[place];
        }
        int[] sources = new int[next[questions.size()]];
        int[] cells = new int[sources.length];
        for (int item : counted) {
            int subject = SubjectItemKey.subject(items[item]) - firstSubject;
            for (int place : places.get(ownKinds.items[SubjectItemKey.kind(items[item])])) {
                sources[next[place]] = item;
                cells[next[place]++] = place * subjects + subject;
            }
        }
        return new Spread(sources, cells, counted);
    }

    /**
     * Writes the subject, kind and amounts of the items, as the privacy rules see them. An item does not count towards a
     * question for which its subject has no value, and those that differ only in other bundles' questions become one.
     *
     * @param amounts for each measure, that of each item, or NaN
     */
    void writeItems(ArrayWriter arrays, long[] items, List<double[]> amounts, int firstSubject, double[] values)
            throws IOException {
        LongDictionary merged = new LongDictionary();
        int[] sources = counted(items);
        int[] targets = merge(items, sources, firstSubject, values, merged);
        long[] words = merged.values();
        int[] kinds = SubjectItemKey.takeKinds(words, 0);
        arrays.longs(words);
        own.write(arrays, kinds);
        for (double[] measure : amounts) {
            arrays.doubles(totals(measure, sources, targets, words.length));
        }
    }

    /** The items that count towards any of these questions. Few do, in no pattern, so the loop has no branch to mispredict. */
    private int[] counted(long[] items) {
        learnKinds();
        int[] isCounted = new int[ownKinds.size];
        Arrays.setAll(isCounted, kind -> ownKinds.items[kind] == QuestionSets.NONE ? 0 : 1);
        int[] counted = new int[items.length];
        int size = 0;
        for (int item = 0; item < items.length; item++) {
            counted[size] = item;
            size += isCounted[SubjectItemKey.kind(items[item])];
        }
        return Arrays.copyOf(counted, size);
    }

    /** The number that each of some items has once merged, or -1 if it counts towards no value. */
    private int[] merge(long[] items, int[] sources, int firstSubject, double[] values, LongDictionary merged) {
        int subjects = values.length / questions.size();
        int[] targets = new int[sources.length];
        for (int i = 0; i < sources.length; i++) {
            int subject = SubjectItemKey.subject(items[sources[i]]) - firstSubject;
            int kind = withValues(ownKinds.items[SubjectItemKey.kind(items[sources[i]])], values, subject, subjects);
            targets[i] = kind == QuestionSets.NONE ? -1 : merged.of(SubjectItemKey.of(subject, kind));
        }
        return targets;
    }

    private static double[] totals(double[] amounts, int[] sources, int[] targets, int size) {
        double[] totals = new double[size];
        Arrays.fill(totals, Double.NaN);
        for (int i = 0; i < sources.length; i++) {
            double amount = amounts[sources[i]];
            int target = targets[i];
            if (target >= 0 && !Double.isNaN(amount)) {
                totals[target] = Double.isNaN(totals[target]) ? amount : totals[target] + amount;
            }
        }
        return totals;
    }

    private int withValues(int kind, double[] values, int subject, int subjects) {
        BitSet kept = null;
        for (int place : places.get(kind)) {
            if (Double.isNaN(values[place * subjects + subject])) {
                kept = kept == null ? (BitSet) own.questions().get(kind).clone() : kept;
                kept.clear(place);
            }
        }
        return kept == null ? kind : own.of(kept);
    }

    private void learnKinds() {
        while (ownKinds.size < overall.questions().size()) {
            BitSet matched = overall.questions().get(ownKinds.size);
            BitSet ours = new BitSet();
            for (int place = 0; place < questions.size(); place++) {
                ours.set(place, matched.get(questions.get(place)));
            }
            ownKinds.add(own.of(ours));
        }
        while (places.size() < own.questions().size()) {
            places.add(own.questions().get(places.size()).stream().toArray());
        }
    }
}
