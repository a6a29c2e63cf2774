package dev.millrace.kernels.window;

import org.jspecify.annotations.Nullable;

/** A stable merge sort of times that carries row numbers along, and is linear on runs that are nearly in order. */
final class TimeMergeSort {
    private static final int INSERTION_LIMIT = 24;

    private final long[] times;
    private final long @Nullable [] tiesByRow;
    private long[] spareTimes = new long[0];
    private int[] spareRows = new int[0];

    TimeMergeSort(long[] times, long @Nullable [] tiesByRow) {
        this.times = times;
        this.tiesByRow = tiesByRow;
    }

    /** Sorts [start, end) of the times and of {@code rows} together. */
    void sort(int[] rows, int start, int end) {
        if (end - start <= INSERTION_LIMIT) {
            insertionSort(rows, start, end);
            return;
        }
        int middle = (start + end) >>> 1;
        sort(rows, start, middle);
        sort(rows, middle, end);
        if (precedes(times[middle], rows[middle], times[middle - 1], rows[middle - 1])) {
            merge(rows, start, middle, end);
        }
    }

    private void insertionSort(int[] rows, int start, int end) {
        for (int i = start + 1; i < end; i++) {
            long time = times[i];
            int row = rows[i];
            int position = i;
            for (; position > start && precedes(time, row, times[position - 1], rows[position - 1]); position--) {
                times[position] = times[position - 1];
                rows[position] = rows[position - 1];
            }
            times[position] = time;
            rows[position] = row;
        }
    }

    private void merge(int[] rows, int start, int middle, int end) {
        int leftSize = middle - start;
        if (spareTimes.length < leftSize) {
            spareTimes = new long[leftSize];
            spareRows = new int[leftSize];
        }
        System.arraycopy(times, start, spareTimes, 0, leftSize);
        System.arraycopy(rows, start, spareRows, 0, leftSize);
        int right = middle;
        for (int left = 0, position = start; left < leftSize; position++) {
            if (right < end && precedes(times[right], rows[right], spareTimes[left], spareRows[left])) {
                times[position] = times[right];
                rows[position] = rows[right++];
            } else {
                times[position] = spareTimes[left];
                rows[position] = spareRows[left++];
            }
        }
    }

    private boolean precedes(long time, int row, long otherTime, int otherRow) {
        return time < otherTime || (time == otherTime && tiesByRow != null && tiesByRow[row] < tiesByRow[otherRow]);
    }
}
