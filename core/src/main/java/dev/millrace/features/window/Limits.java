package dev.millrace.features.window;

/** The sizes that window tasks aim for, all in proportion to the block size. */
record Limits(long blockRows) {
    /** A slice with more rows is halved, unless its halves would mostly read the same events. */
    long taskRows() {
        return 2 * blockRows;
    }

    /** A slice that would hold more 64-bit words is halved whatever that costs. */
    long mostCells() {
        return 64 * blockRows;
    }

    /** Between the edges of its windows, a task reads up to this many events one by one, and otherwise summaries. */
    long mostRawGapRows() {
        return 4 * blockRows;
    }

    /** Fewer events than this are read again rather than summarised. */
    long leastSummaryRows() {
        return Math.max(1, blockRows / 2);
    }

    /** A summary has a row for each key, so it saves nothing unless a shard has fewer keys than this. */
    long shardKeys() {
        return Math.max(1, blockRows / 2);
    }
}
