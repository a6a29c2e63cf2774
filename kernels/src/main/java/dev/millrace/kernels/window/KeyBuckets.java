package dev.millrace.kernels.window;

import java.util.Arrays;
import java.util.BitSet;

/**
 * Partitions rows into buckets as they arrive, by the low bits of their key, so that each bucket can then be sorted and
 * aggregated inside the processor's cache. Sorting all the rows at once misses the cache for nearly every one of them.
 *
 * <p>Each row gets a slot, which is its index in the caller's columns. Slots are handed to a bucket a page at a time,
 * so a bucket needs no size in advance, and keeps its rows in the order in which they arrived.
 */
public final class KeyBuckets {
    /** Long enough for the processor to read ahead. Not a power of two, or the pages being filled would compete for the same lines of the cache. */
    private static final int PAGE_OF_MANY = 1016;

    /** A single bucket's pages follow each other, so short ones cost nothing, and keep a batch of a few rows small. */
    private static final int PAGE_OF_ONE = 256;

    private final int pageSize;
    private final int bits;
    private final int[] next;
    private final int[] pageEnd;
    private final int[][] pages;
    private final int[] pageCounts;
    private int slots;

    /** There are 2^bits buckets. */
    public KeyBuckets(int bits) {
        this.pageSize = bits == 0 ? PAGE_OF_ONE : PAGE_OF_MANY;
        this.bits = bits;
        this.next = new int[1 << bits];
        this.pageEnd = new int[1 << bits];
        this.pages = new int[1 << bits][4];
        this.pageCounts = new int[1 << bits];
    }

    public int count() {
        return next.length;
    }

    /** The most slots that some rows can take up, with the unfilled ends of their pages. */
    public long slotsFor(long rows) {
        return rows + (long) pageSize * count();
    }

    /** One more than the greatest slot so far. */
    public int slots() {
        return slots;
    }

    /** How many different keys a bucket can have, if all keys are less than {@code keyCount}. */
    public int keysInEach(int keyCount) {
        return ((keyCount - 1) >>> bits) + 1;
    }

    /** Gives a slot to each of the first {@code rows} keys, and replaces the key by its number within its bucket. */
    public void assign(int[] keys, int rows, int[] assigned) {
        int mask = next.length - 1;
        for (int row = 0; row < rows; row++) {
            int bucket = keys[row] & mask;
            if (next[bucket] == pageEnd[bucket]) {
                addPage(bucket);
            }
            assigned[row] = next[bucket]++;
            keys[row] >>>= bits;
        }
    }

    private void addPage(int bucket) {
        if (pageCounts[bucket] == pages[bucket].length) {
            pages[bucket] = Arrays.copyOf(pages[bucket], 2 * pageCounts[bucket]);
        }
        pages[bucket][pageCounts[bucket]++] = slots;
        next[bucket] = slots;
        slots = Math.addExact(slots, pageSize);
        pageEnd[bucket] = slots;
    }

    int pageCount(int bucket) {
        return pageCounts[bucket];
    }

    int firstSlot(int bucket, int page) {
        return pages[bucket][page];
    }

    /** How many slots of a bucket's page are filled. */
    int rows(int bucket, int page) {
        return Math.min(pageSize, size(bucket) - page * pageSize);
    }

    public int size(int bucket) {
        return pageCounts[bucket] * pageSize - (pageEnd[bucket] - next[bucket]);
    }

    /** A bucket's rows of a column. If there is only one bucket, that is the column itself, with its unused end. */
    public long[] gather(long[] column, int bucket) {
        if (bits == 0) {
            return column;
        }
        long[] rows = new long[size(bucket)];
        gather(column, bucket, rows, 0);
        return rows;
    }

    /** Copies a bucket's rows of a column into an array, from an index on. */
    public void gather(long[] column, int bucket, long[] into, int first) {
        for (int page = 0; page < pageCounts[bucket]; page++) {
            System.arraycopy(column, pages[bucket][page], into, first + page * pageSize, rows(bucket, page));
        }
    }

    /** A bucket's rows among a set of slots. */
    public BitSet gather(BitSet column, int bucket) {
        BitSet rows = new BitSet();
        for (int page = 0; page < pageCounts[bucket] && !column.isEmpty(); page++) {
            int first = page * pageSize;
            column.get(pages[bucket][page], pages[bucket][page] + pageSize).stream()
                    .forEach(row -> rows.set(first + row));
        }
        return rows;
    }
}
