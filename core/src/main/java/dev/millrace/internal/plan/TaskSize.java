package dev.millrace.internal.plan;

/**
 * How large tasks should be.
 *
 * @param blockRows the rows that a task aims for
 * @param heapBytes the heap that a task can have if it runs alone
 */
public record TaskSize(long blockRows, long heapBytes) {
    private static final long MAX_BLOCK_BYTES = 256L << 20;

    /** The same, with fewer rows if these are long. They are a power of two, so that one more file seldom changes them. */
    public TaskSize forRowsOf(long rowBytes) {
        long fitting = Math.min(MAX_BLOCK_BYTES, heapBytes / 8) / Math.max(1, rowBytes);
        return fitting >= blockRows ? this : new TaskSize(Math.max(1, Long.highestOneBit(fitting)), heapBytes);
    }
}
