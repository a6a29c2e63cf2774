package dev.millrace.kernels.collect;

import java.util.Arrays;

/** A binary heap of rows, least key first, from which any row can be removed. */
public final class IndexedHeap {
    private final int[] places;
    private long[] keys = new long[16];
    private int[] rows = new int[16];
    private int size;

    /** Takes room for the place of every row, which heaps that never hold the same row at once may share. */
    public IndexedHeap(int[] places) {
        this.places = places;
    }

    public int size() {
        return size;
    }

    public long topKey() {
        return keys[0];
    }

    public int topRow() {
        return rows[0];
    }

    public boolean holds(int row) {
        return places[row] < size && rows[places[row]] == row;
    }

    public void add(int row, long key) {
        if (size == keys.length) {
            keys = Arrays.copyOf(keys, 2 * size);
            rows = Arrays.copyOf(rows, 2 * size);
        }
        put(rise(size++, key), row, key);
    }

    public void remove(int row) {
        int hole = places[row];
        if (hole < --size) {
            long key = keys[size];
            put(sink(rise(hole, key), key), rows[size], key);
        }
    }

    /** Moves a hole up to where a key belongs. */
    private int rise(int hole, long key) {
        int place = hole;
        for (int parent = (place - 1) / 2; place > 0 && keys[parent] > key; parent = (place - 1) / 2) {
            put(place, rows[parent], keys[parent]);
            place = parent;
        }
        return place;
    }

    private int sink(int hole, long key) {
        int place = hole;
        while (place < size / 2) {
            int child = 2 * place + 1;
            child += child + 1 < size && keys[child + 1] < keys[child] ? 1 : 0;
            if (keys[child] >= key) {
                break;
            }
            put(place, rows[child], keys[child]);
            place = child;
        }
        return place;
    }

    private void put(int place, int row, long key) {
        keys[place] = key;
        rows[place] = row;
        places[row] = place;
    }
}
