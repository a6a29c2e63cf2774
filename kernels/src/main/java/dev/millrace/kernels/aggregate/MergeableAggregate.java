package dev.millrace.kernels.aggregate;

import dev.millrace.kernels.window.RowRanges;

/**
 * An aggregate with a state of fixed size that starts empty, takes values, and merges with other states.
 *
 * <p>A state is a count and {@link #width()} words, so it can be stored in columns and merged in another task. Merging
 * is associative, but need not be commutative. Nothing is ever subtracted from a floating-point state, so a NaN or a
 * huge value leaves no trace once it has left a window. Each implementation says how a result is read from its words.
 */
public interface MergeableAggregate {
    /** The number of words in a state, besides its count. */
    int width();

    /**
     * Writes the words of the state that holds one value.
     *
     * @param values one array for each word of a value
     */
    void single(long[][] values, int row, long[] words);

    /** Writes into {@code state} the words of both states together. Neither is empty, and the counts stay as they are. */
    void combine(AggregateState state, AggregateState later);

    /**
     * The state of each range, in time linear in the values and ranges. Hot aggregates replace this with an array loop.
     *
     * @return one array for each word of the state, zero where a range is empty
     */
    default long[][] slide(long[][] values, RowRanges ranges) {
        return TwoStacksWindow.slide(this, (row, state) -> state.setSingle(values, row), ranges)
                .words();
    }

    /** The words of each state's result. For most aggregates, those are the state's own first words. */
    default long[][] finish(AggregateStates states) {
        return states.words();
    }
}
