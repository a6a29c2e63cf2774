package dev.millrace.kernels.privacy;

import static java.util.Objects.requireNonNull;

import dev.millrace.kernels.collect.IndexedHeap;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The linear combinations of some vectors of zeros and ones, by sparse elimination in exact integers.
 *
 * <p>Each row has a pivot, a column at which every later row is zero. A vector is reduced by the rows in their order.
 */
final class LinearSpan {
    @SuppressWarnings("ArrayRecordComponent") // never compared
    private record Row(int[] columns, long[] values, int pivot) {}

    private final List<Row> rows = new ArrayList<>();

    /** For each column, one more than the row whose pivot it is, or 0. */
    private final int[] rowOfPivot;

    private final Workspace work;

    /** What was left of the last vector that was found to be outside. */
    private @Nullable Row left;

    /** The vector that is being reduced. Spans that take turns on one thread may share it. */
    static final class Workspace {
        private final long[] values;
        private final boolean[] isListed;
        private final int[] listed;
        private int count;

        /** The rows whose pivot may not be zero. */
        private final IndexedHeap due;

        Workspace(int columns) {
            this.values = new long[columns];
            this.isListed = new boolean[columns];
            this.listed = new int[columns];
            this.due = new IndexedHeap(new int[columns]);
        }
    }

    LinearSpan(Workspace work) {
        this.rowOfPivot = new int[work.values.length];
        this.work = work;
    }

    /**
     * Whether a vector is a combination of those that were added.
     *
     * @param ones the columns at which it is 1
     * @param among the columns that this span looks at, or null for all
     * @throws ArithmeticException if a coefficient outgrows 64 bits
     */
    boolean holds(int[] ones, @Nullable BitSet among) {
        try {
            for (int column : ones) {
                if (among == null || among.get(column)) {
                    add(column, 1);
                }
            }
            while (work.due.size() > 0) {
                int row = work.due.topRow();
                work.due.remove(row);
                eliminate(rows.get(row));
            }
            left = whatIsLeft();
            return left == null;
        } finally {
            clear();
        }
    }

    /** Adds the vector for which {@link #holds} was last false. */
    void addLast() {
        Row row = requireNonNull(left);
        rows.add(row);
        rowOfPivot[row.columns()[row.pivot()]] = rows.size();
    }

    private void eliminate(Row row) {
        long value = work.values[row.columns()[row.pivot()]];
        long pivot = row.values()[row.pivot()];
        if (value == 0) {
            return;
        }
        long common = gcd(value, pivot);
        for (int i = 0; pivot != common && i < work.count; i++) {
            work.values[work.listed[i]] = Math.multiplyExact(work.values[work.listed[i]], pivot / common);
        }
        for (int i = 0; i < row.columns().length; i++) {
            add(row.columns()[i], Math.multiplyExact(row.values()[i], -value / common));
        }
    }

    private void add(int column, long value) {
        work.values[column] = Math.addExact(work.values[column], value);
        if (!work.isListed[column]) {
            // A row touches only the pivots of later rows, so a column is never needed again once its row has been
            // used.
            work.isListed[column] = true;
            work.listed[work.count++] = column;
            if (rowOfPivot[column] > 0) {
                work.due.add(rowOfPivot[column] - 1, rowOfPivot[column]);
            }
        }
    }

    /** In lowest terms, with its least coefficient as its pivot, which is positive. Null if it is zero. */
    private @Nullable Row whatIsLeft() {
        int size = 0;
        for (int i = 0; i < work.count; i++) {
            size += work.values[work.listed[i]] == 0 ? 0 : 1;
        }
        if (size == 0) {
            return null;
        }
        int[] columns = new int[size];
        long[] values = new long[size];
        long common = 0;
        int pivot = 0;
        for (int i = 0, next = 0; next < size; i++) {
            if (work.values[work.listed[i]] != 0) {
                columns[next] = work.listed[i];
                values[next] = work.values[work.listed[i]];
                common = common == 1 ? 1 : gcd(values[next], common);
                pivot = Math.abs(values[next]) < Math.abs(values[pivot]) ? next : pivot;
                next++;
            }
        }
        long divisor = values[pivot] < 0 ? -common : common;
        for (int i = 0; divisor != 1 && i < size; i++) {
            values[i] /= divisor;
        }
        return new Row(columns, values, pivot);
    }

    private void clear() {
        for (int i = 0; i < work.count; i++) {
            work.values[work.listed[i]] = 0;
            work.isListed[work.listed[i]] = false;
        }
        work.count = 0;
        while (work.due.size() > 0) {
            work.due.remove(work.due.topRow());
        }
    }

    private static long gcd(long one, long other) {
        return other == 0 ? Math.absExact(one) : other == 1 ? 1 : gcd(other, one % other);
    }
}
