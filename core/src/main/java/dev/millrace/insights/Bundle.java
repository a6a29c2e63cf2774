package dev.millrace.insights;

import dev.millrace.files.ArrayWriter;
import dev.millrace.kernels.collect.Ints;
import dev.millrace.kernels.collect.Numbering;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/** Some questions of one formula, which share no row with its others. Within the bundle, each is known by its place. */
final class Bundle {
    private final List<Integer> questions;
    private final Kinds overall;
    private final Kinds own = new Kinds();

    /** For each overall kind so far, the kind that it is among these questions alone. */
    private final Ints ownKinds = new Ints();

    /** The places of each own kind's questions. */
    private final List<int[]> places = new ArrayList<>();

    /**
     * Which items count towards which values. A cell is one question for one subject.
     *
     * @param sources an item for each of {@code cells}
     */
    record Spread(Ints sources, Ints cells) {
        /** Those that some row matches, in order. */
        int[] filledCells(int count) {
            BitSet filled = new BitSet(count);
            for (int i = 0; i < cells.size; i++) {
                filled.set(cells.items[i]);
            }
            int[] rows = new int[filled.cardinality()];
            for (int i = 0, cell = -1; i < rows.length; i++) {
                cell = filled.nextSetBit(cell + 1);
                rows[i] = cell;
            }
            return rows;
        }
    }

    Bundle(List<Integer> questions, Kinds overall) {
        this.questions = questions;
        this.overall = overall;
    }

    List<Integer> questions() {
        return questions;
    }

    /**
     * Adds to a spread, and returns the items that count towards any of these questions.
     *
     * @param origin a subject's cell for the first question is its number less this
     */
    int[] spread(long[] items, int origin, int subjects, Spread spread) {
        learnKinds();
        Ints counted = new Ints();

        for (int item = 0; item < items.length; item++) {
            int kind = ownKinds.items[Item.kind(items[item])];
            if (kind != Kinds.NONE) {
                counted.add(item);
                for (int place : places.get(kind)) {
                    spread.sources().add(item);
                    spread.cells().add(place * subjects + Item.subject(items[item]) - origin);
                }
            }
        }
        return counted.toArray();
    }

    /**
     * Writes the subject, kind and amount of some items, as the privacy rules see them. An item does not count towards a
     * question for which its subject has no value, and those that differ only in other bundles' questions become one.
     */
    void writeItems(ArrayWriter arrays, long[] items, int[] some, double[] amounts, int firstSubject, double[] values)
            throws IOException {
        Numbering merged = new Numbering();
        double[] totals = merge(items, some, amounts, firstSubject, values, merged);
        long[] words = merged.values();
        int[] kinds = Item.takeKinds(words, 0);
        arrays.longs(words);
        own.write(arrays, kinds);
        arrays.doubles(Arrays.copyOf(totals, words.length));
    }

    private double[] merge(
            long[] items, int[] some, double[] amounts, int firstSubject, double[] values, Numbering merged) {
        int subjects = values.length / questions.size();
        double[] totals = new double[some.length];
        for (int item : some) {
            int subject = Item.subject(items[item]) - firstSubject;
            int kind = withValues(ownKinds.items[Item.kind(items[item])], values, subject, subjects);
            if (kind != Kinds.NONE) {
                totals[merged.of(Item.of(subject, kind))] += amounts[item];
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
