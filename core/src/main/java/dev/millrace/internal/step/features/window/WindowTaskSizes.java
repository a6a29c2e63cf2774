package dev.millrace.internal.step.features.window;

import dev.millrace.internal.plan.TaskSize;

/**
 * The sizes that window tasks aim for. They follow the block size, unless memory is short or the events are wide.
 *
 * @param mostCells a slice that would hold more 64-bit words is halved whatever that costs
 * @param unit the rows of which the other sizes are multiples
 * @param shardKeys a summary has a row for each key, so it saves nothing unless a shard has fewer keys than this
 */
record WindowTaskSizes(long mostCells, long unit, long shardKeys) {
    /** What a cell takes when the keys are spread out. */
    static final int USUAL_CELL_BYTES = 8;

    /** What it takes when one key has every event, so that its bucket is a second copy of them all, and sorted a third. */
    private static final int WORST_CELL_BYTES = 28;

    static WindowTaskSizes of(TaskSize size, FeaturePlan program) {
        // A power of two, so that a little more or less memory changes no task.
        long mostCells = Math.min(64 * size.blockRows(), Long.highestOneBit(size.heapBytes() / WORST_CELL_BYTES));
        long unit = Math.max(1, Math.min(size.blockRows(), mostCells / (10L * program.cellsForEachEvent())));
        long summaryCells =
                program.holdsWindows() ? 1 : SummaryColumns.columns(program).size();
        return new WindowTaskSizes(
                mostCells,
                unit,
                Math.max(1, Math.min(unit / 2, Long.highestOneBit(size.heapBytes()) / (256 * summaryCells))));
    }

    /** A slice with more rows is halved, unless its halves would mostly read the same events. */
    long taskRows() {
        return 2 * unit;
    }

    /** Between the edges of its windows, a task reads up to this many events one by one, and otherwise summaries. */
    long mostRawGapRows() {
        return 4 * unit;
    }

    /** Fewer events than this are read again rather than summarised. */
    long leastSummaryRows() {
        return Math.max(1, unit / 2);
    }

    /** How far back a task looks for the latest values before it turns to all history. */
    long marginRows() {
        return Math.max(1, unit / 32);
    }

    /** With more keys than this, some would likely have no event in the margin. */
    long mostRecentKeys() {
        return Math.max(2, marginRows() / 64);
    }
}
