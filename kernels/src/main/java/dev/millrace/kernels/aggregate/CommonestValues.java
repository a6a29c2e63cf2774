package dev.millrace.kernels.aggregate;

import dev.millrace.kernels.collect.IndexedHeap;
import dev.millrace.kernels.collect.LongDictionary;
import java.util.Arrays;
import java.util.stream.LongStream;

/**
 * The commonest values, exactly, and of equally common ones the least first. A result is the number of values that were
 * found, and then one word for each place, which is 0 if it is not filled.
 *
 * <p>Each different value is numbered by its rank, so entering and leaving the window is a step in an array. A heap orders the
 * ranks by their counts. It catches up only when a result is wanted, at the logarithm of its size for each count that changed.
 */
public final class CommonestValues implements RetractableAggregate {
    /** With no more different values than this, looking at all their counts is quicker than the heap. */
    private static final int FEW_VALUES = 32;

    private final int places;
    private final boolean real;
    private final boolean usesHeap;

    /** The value of each rank, in order, with doubles as {@link OrderedDoubles}. Some may be in no row. */
    private final long[] sorted;

    private final int[] rankOfRow;
    private final int[] counts;

    /** The counts as the heap has them. It holds the ranks for which these are not 0. */
    private final int[] heapCounts;

    private final IndexedHeap heap;
    private final boolean[] isChanged;
    private final int[] changed;
    private int changes;
    private final int[] commonest;
    private int found;

    /** @param real whether the values are the bits of doubles, of which both zeros are 0.0, and all NaNs are the greatest value */
    public CommonestValues(long[] values, boolean real, int places) {
        this.places = places;
        this.real = real;
        long[] keys = real ? Arrays.stream(values).map(CommonestValues::ordered).toArray() : values;
        long bound = boundOf(keys);
        if (bound > 0 && bound <= FEW_VALUES) {
            // Such values, as the codes of a few texts are, serve as their own ranks.
            this.sorted = LongStream.range(0, bound).toArray();
            this.rankOfRow = narrowed(keys);
        } else {
            LongDictionary numbering = bound <= keys.length ? LongDictionary.below(bound) : new LongDictionary();
            this.rankOfRow = numbering.ofEach(keys);
            this.sorted = numbering.values();
            Arrays.sort(sorted);
            int[] rankOfNumber = new int[sorted.length];
            for (int rank = 0; rank < sorted.length; rank++) {
                rankOfNumber[numbering.find(sorted[rank])] = rank;
            }
            for (int row = 0; row < rankOfRow.length; row++) {
                rankOfRow[row] = rankOfNumber[rankOfRow[row]];
            }
        }
        this.usesHeap = places > 1 || sorted.length > FEW_VALUES;
        this.counts = new int[sorted.length];
        this.heapCounts = new int[sorted.length];
        this.heap = new IndexedHeap(new int[sorted.length]);
        this.isChanged = new boolean[sorted.length];
        // A rank is written before it is known to be new, so there is one slot to spare.
        this.changed = new int[sorted.length + 1];
        this.commonest = new int[places];
    }

    /** A number above all the keys. It is not positive if some key is negative, or there is no such number. */
    private static long boundOf(long[] keys) {
        long bits = 0;
        for (long key : keys) {
            bits |= key;
        }
        return bits + 1;
    }

    private static int[] narrowed(long[] keys) {
        int[] narrowed = new int[keys.length];
        for (int row = 0; row < keys.length; row++) {
            narrowed[row] = (int) keys[row];
        }
        return narrowed;
    }

    private static long ordered(long bits) {
        return OrderedDoubles.rank(Double.doubleToRawLongBits(Double.longBitsToDouble(bits) + 0.0));
    }

    @Override
    public int width() {
        return 1 + places;
    }

    @Override
    public void add(int row) {
        count(rankOfRow[row], 1);
    }

    @Override
    public void remove(int row) {
        count(rankOfRow[row], -1);
    }

    private void count(int rank, int step) {
        counts[rank] += step;
        if (usesHeap) {
            changed[changes] = rank;
            changes += isChanged[rank] ? 0 : 1;
            isChanged[rank] = true;
        }
    }

    @Override
    public void result(long[][] results, int index) {
        if (!usesHeap) {
            findMode();
        } else if (changes > 0) {
            updateHeap();
            findCommonest();
        }
        results[0][index] = found;
        for (int place = 0; place < found; place++) {
            long value = sorted[commonest[place]];
            results[1 + place][index] = real ? OrderedDoubles.bits(value) : value;
        }
    }

    private void findMode() {
        long least = 0;
        for (int rank = 0; rank < counts.length; rank++) {
            least = Math.min(least, key(rank));
        }
        found = least < 0 ? 1 : 0;
        commonest[0] = (int) least;
    }

    private void updateHeap() {
        for (; changes > 0; changes--) {
            int rank = changed[changes - 1];
            isChanged[rank] = false;
            if (counts[rank] == heapCounts[rank]) {
                continue;
            }
            if (counts[rank] == 0) {
                heap.remove(rank);
            } else if (heapCounts[rank] == 0) {
                heap.add(rank, key(rank));
            } else {
                heap.update(rank, key(rank));
            }
            heapCounts[rank] = counts[rank];
        }
    }

    /** Takes the top off the heap for each place but the last, and then puts those back. */
    private void findCommonest() {
        found = Math.min(places, heap.size());
        for (int place = 0; place < found; place++) {
            commonest[place] = heap.topRow();
            if (place < found - 1) {
                heap.remove(commonest[place]);
            }
        }
        for (int place = found - 2; place >= 0; place--) {
            heap.add(commonest[place], key(commonest[place]));
        }
    }

    /** The least key is that of the greatest count, and then of the least rank. */
    private long key(int rank) {
        return (long) -counts[rank] << Integer.SIZE | rank;
    }
}
