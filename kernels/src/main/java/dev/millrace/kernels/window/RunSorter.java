package dev.millrace.kernels.window;

import org.jspecify.annotations.Nullable;

/** A stable merge sort of times that carries row numbers along, and is linear on runs that are nearly in order. */
final class RunSorter {
    private static final int INSERTION_LIMIT = 24;

    private final long[] times;
    private final long @Nullable [] tiesByRow;
    private long[] spareTimes = new long[0];
    private int[] spareRows = new int[0];

    RunSorter(long[] times, long @Nullable [] tiesByRow) {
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
            int place = i;
            for (; place > start && precedes(time, row, times[place - 1], rows[place - 1]); place--) {
                times[place] = times[place - 1];
                rows[place] = rows[place - 1];
            }
            times[place] = time;
            rows[place] = row;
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
        for (int left = 0, place = start; left < leftSize; place++) {
            if (right < end && precedes(times[right], rows[right], spareTimes[left], spareRows[left])) {
                times[place] = times[right];
                rows[place] = rows[right++];
            } else {
                times[place] = spareTimes[left];
                rows[place] = spareRows[left++];
            }
        }
    }

    private boolean precedes(long time, int row, long otherTime, int otherRow) {
        return time < otherTime || (time == otherTime && tiesByRow != null && tiesByRow[row] < tiesByRow[otherRow]);
    }
}
