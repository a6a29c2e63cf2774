package dev.millrace.kernels.collect;

import java.util.Arrays;

/** A list of ints that grows. */
public final class IntList {
    public int[] items;
    public int size;

    public IntList() {
        this(16);
    }

    public IntList(int capacity) {
        items = new int[capacity];
    }

    public void add(int item) {
        reserve(1);
        items[size++] = item;
    }

    /** Makes room for more items, which may then be written directly. */
    public void reserve(int more) {
        if (more > items.length - size) {
            long capacity = Math.max((long) size + more, size * 3L / 2);
            if (capacity > Integer.MAX_VALUE / 2) {
                throw new OutOfMemoryError("more items than an index holds");
            }
            items = Arrays.copyOf(items, (int) capacity);
        }
    }

    public int[] toArray() {
        return Arrays.copyOf(items, size);
    }
}
