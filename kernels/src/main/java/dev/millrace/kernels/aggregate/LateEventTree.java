package dev.millrace.kernels.aggregate;

import dev.millrace.kernels.window.ArrivalOrder;
import dev.millrace.kernels.window.RowRanges;
import java.util.Arrays;

/**
 * Aggregates ranges of events of which only some have arrived.
 *
 * <p>A tree over the events holds the state of every aligned run. An arrival only marks the runs above it as stale, and a
 * range merges the few runs that tile it, so each costs at most the logarithm of the events. Values merge in time order,
 * and nothing is subtracted.
 */
public final class LateEventTree {
    private final MergeableAggregate aggregate;
    private final long[][] values;

    /** Node 1 is the root, the children of n are 2n and 2n + 1, and the leaves start here. */
    private final int firstLeaf;

    private final AggregateStates runs;

    /** For a leaf, whether its event has arrived; for any other node, whether it is stale. */
    private final boolean[] marks;

    /** One for each level of the tree. */
    private final AggregateState[] spares = new AggregateState[Integer.SIZE + 1];

    private final int[] rightEdge = new int[Integer.SIZE];

    private LateEventTree(MergeableAggregate aggregate, long[][] values, int rows) {
        this.aggregate = aggregate;
        this.values = values;
        this.firstLeaf = 2 * Integer.highestOneBit(rows);
        this.runs = new AggregateStates(firstLeaf, aggregate.width());
        this.marks = new boolean[2 * firstLeaf];
        Arrays.setAll(spares, level -> new AggregateState(aggregate));
    }

    /** The state of the events in each range that have arrived. An event may arrive before any range has reached it. */
    public static AggregateStates slide(
            MergeableAggregate aggregate, long[][] values, RowRanges ranges, ArrivalOrder arrivals) {
        AggregateStates results = new AggregateStates(ranges.size(), aggregate.width());
        ArrivalOrder.Cursor arriving = arrivals.cursor();
        LateEventTree tree = null;
        int rows = ranges.size() == 0 ? 0 : ranges.end(ranges.size() - 1);
        int furthest = -1;
        for (int i = 0; i < ranges.size(); i++) {
            for (int row = arriving.next(i); row >= 0; row = arriving.next(i)) {
                if (row >= ranges.start(i) && row < rows) {
                    tree = tree == null ? new LateEventTree(aggregate, values, rows) : tree;
                    tree.arrive(row);
                    furthest = Math.max(furthest, row);
                }
            }
            if (tree != null && furthest >= ranges.start(i)) {
                AggregateState state = tree.range(ranges.start(i), Math.min(furthest + 1, ranges.end(i)));
                // The words of an empty state are left over from others, and those of a result must be zero.
                if (state.count > 0) {
                    results.store(i, state);
                }
            }
        }
        return results;
    }

    private void arrive(int row) {
        for (int node = firstLeaf + row; node > 0 && !marks[node]; node /= 2) {
            marks[node] = true;
        }
    }

    private AggregateState range(int start, int end) {
        AggregateState total = new AggregateState(aggregate);
        int pending = 0;
        for (int left = firstLeaf + start, right = firstLeaf + end; left < right; left /= 2, right /= 2) {
            if (left % 2 == 1) {
                total.merge(node(left++, 0));
            }
            if (right % 2 == 1) {
                rightEdge[pending++] = --right;
            }
        }
        while (pending > 0) {
            total.merge(node(rightEdge[--pending], 0));
        }
        return total;
    }

    /** The state of a node, in the spare of a level. */
    private AggregateState node(int node, int level) {
        AggregateState state = spares[level];
        if (node >= firstLeaf) {
            state.count = 0;
            if (marks[node]) {
                state.setSingle(values, node - firstLeaf);
            }
        } else if (marks[node]) {
            state.set(node(2 * node, level + 1));
            state.merge(node(2 * node + 1, level + 1));
            runs.store(node, state);
            marks[node] = false;
        } else {
            runs.load(node, state);
        }
        return state;
    }
}
