package dev.millrace.kernels.aggregate;

import dev.millrace.kernels.window.Ranges;

/** Many states of one aggregate, in columns. */
public final class States {
    private final long[] counts;
    private final long[][] words;

    /** Takes over the arrays: the counts, and one array for each word. */
    public States(long[] counts, long[][] words) {
        this.counts = counts;
        this.words = words;
    }

    /** Empty states. */
    public States(int size, int width) {
        this(new long[size], new long[width][size]);
    }

    public long[] counts() {
        return counts;
    }

    public long[][] words() {
        return words;
    }

    /** The merged state of each range of these states. */
    public States slide(Aggregate aggregate, Ranges ranges) {
        return TwoStacks.slide(aggregate, this::load, ranges);
    }

    /** Each of these states merged with the one in the same row of {@code later}. */
    public States merge(Aggregate aggregate, States later) {
        States merged = new States(counts.length, words.length);
        State state = new State(aggregate);
        State other = new State(aggregate);
        for (int row = 0; row < counts.length; row++) {
            load(row, state);
            later.load(row, other);
            state.merge(other);
            merged.store(row, state);
        }
        return merged;
    }

    /** Puts each of some states in one of these rows. */
    public void put(int[] rows, States some) {
        for (int i = 0; i < rows.length; i++) {
            counts[rows[i]] = some.counts[i];
            for (int word = 0; word < words.length; word++) {
                words[word][rows[i]] = some.words[word][i];
            }
        }
    }

    void load(int row, State state) {
        state.count = counts[row];
        for (int word = 0; word < words.length; word++) {
            state.words[word] = words[word][row];
        }
    }

    void store(int row, State state) {
        counts[row] = state.count;
        for (int word = 0; word < words.length; word++) {
            words[word][row] = state.words[word];
        }
    }
}
