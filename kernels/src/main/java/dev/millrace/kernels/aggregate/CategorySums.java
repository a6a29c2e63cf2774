package dev.millrace.kernels.aggregate;

import dev.millrace.kernels.window.RowRanges;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * The states of {@link Count} and {@link DoubleSum} for several categories over the same ranges, from one pair of passes outwards
 * from the {@link RowRanges#pivots}. One category has few rows in a range, so passes of its own would mostly mispredict where those end.
 */
public final class CategorySums {
    private final long[] numbers;
    private final long[] values;
    private final RowRanges ranges;

    /** The index of each number among the wanted ones. Any other has the index after theirs, as has the last entry. */
    private final int[] indexes;

    private final long[][] counts;
    private final long[][] sums;

    /**
     * @param numbers the category of each row, which is not negative and fits an int
     * @param wanted different numbers
     * @param values the bits of a double for each row. If only counts are read, any words will do
     */
    public CategorySums(long[] numbers, int[] wanted, long[] values, RowRanges ranges) {
        this.numbers = numbers;
        this.values = values;
        this.ranges = ranges;
        this.indexes = new int[IntStream.of(wanted).max().orElse(0) + 2];
        Arrays.fill(indexes, wanted.length);
        for (int index = 0; index < wanted.length; index++) {
            indexes[wanted[index]] = index;
        }
        this.counts = new long[wanted.length][ranges.size()];
        this.sums = new long[wanted.length][ranges.size()];
        sumFronts(ranges.pivots());
        addBacks(ranges.pivots());
    }

    /** Whether {@link #statesOf} takes this aggregate. */
    public static boolean includes(MergeableAggregate aggregate) {
        return aggregate instanceof DoubleSum || aggregate instanceof Count;
    }

    /** The state of each range, for the rows of a wanted category. The arrays are shared, and must not be changed. */
    public AggregateStates statesOf(MergeableAggregate aggregate, int number) {
        int index = indexes[number];
        return new AggregateStates(
                counts[index], aggregate instanceof Count ? new long[0][] : new long[][] {sums[index]});
    }

    private void sumFronts(int[] pivots) {
        long[] count = new long[counts.length + 1];
        double[] sum = new double[count.length];
        for (int i = pivots.length - 1, pivot = -1, row = 0; i >= 0; i--) {
            if (pivots[i] != pivot) {
                pivot = pivots[i];
                row = pivot;
                clear(count, sum);
            }
            for (int start = ranges.start(i); row != start; ) {
                add(--row, count, sum);
            }
            addTo(i, count, sum);
        }
    }

    private void addBacks(int[] pivots) {
        long[] count = new long[counts.length + 1];
        double[] sum = new double[count.length];
        for (int i = 0, pivot = -1, row = 0; i < pivots.length; i++) {
            if (pivots[i] != pivot) {
                pivot = pivots[i];
                row = pivot;
                clear(count, sum);
            }
            int end = ranges.end(i);
            if (end > pivot) {
                for (; row != end; row++) {
                    add(row, count, sum);
                }
                addTo(i, count, sum);
            }
        }
    }

    private static void clear(long[] count, double[] sum) {
        for (int index = 0; index < count.length; index++) {
            count[index] = 0;
            sum[index] = 0;
        }
    }

    private void add(int row, long[] count, double[] sum) {
        int index = indexes[Math.min((int) numbers[row], indexes.length - 1)];
        count[index]++;
        sum[index] += Double.longBitsToDouble(values[row]);
    }

    private void addTo(int range, long[] count, double[] sum) {
        for (int index = 0; index < counts.length; index++) {
            counts[index][range] += count[index];
            sums[index][range] = Double.doubleToRawLongBits(Double.longBitsToDouble(sums[index][range]) + sum[index]);
        }
    }
}
