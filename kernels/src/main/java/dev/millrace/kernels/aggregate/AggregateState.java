package dev.millrace.kernels.aggregate;

/** One mutable state of an aggregate. It starts empty. */
public final class AggregateState {
    final long[] words;
    long count;
    private final MergeableAggregate aggregate;

    public AggregateState(MergeableAggregate aggregate) {
        this.aggregate = aggregate;
        this.words = new long[aggregate.width()];
    }

    public long count() {
        return count;
    }

    /** A word of the state, undefined while it is empty. */
    public long word(int index) {
        return words[index];
    }

    /** Replaces the words, for an aggregate that works them out elsewhere. */
    public void setWords(long[] others) {
        System.arraycopy(others, 0, words, 0, words.length);
    }

    /** Makes this the state of one value. */
    void setSingle(long[][] values, int row) {
        count = 1;
        aggregate.single(values, row, words);
    }

    /** Takes in the values of another state, as if they came after this one's. */
    public void merge(AggregateState later) {
        if (count == 0) {
            set(later);
        } else if (later.count > 0) {
            aggregate.combine(this, later);
            count += later.count;
        }
    }

    void set(AggregateState other) {
        count = other.count;
        setWords(other.words);
    }

    double real(int index) {
        return Double.longBitsToDouble(words[index]);
    }

    void setReal(int index, double value) {
        words[index] = Double.doubleToRawLongBits(value);
    }
}
