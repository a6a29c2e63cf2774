package dev.millrace.kernels.window;

import java.util.ArrayList;
import java.util.List;
import java.util.function.LongUnaryOperator;
import java.util.stream.IntStream;

/**
 * Deals rows that ask into chains, along each of which a window only ever moves forward. A window of whole months moves
 * back at the end of a long month, and at a clock change, so it needs a few chains where any other needs one.
 */
public final class Chains {
    private Chains() {}

    /** The places in {@code asks} of each chain's rows, in order. */
    public static List<int[]> of(KeyTimeOrder asks, LongUnaryOperator start, LongUnaryOperator end) {
        int[] chainOf = new int[asks.size()];
        List<long[]> tails = new ArrayList<>();
        int chains = 0;
        for (int key = 0; key < asks.keyCount(); key++) {
            tails.clear();
            for (int ask = asks.start(key); ask < asks.start(key + 1); ask++) {
                chainOf[ask] = extend(tails, start.applyAsLong(asks.times()[ask]), end.applyAsLong(asks.times()[ask]));
            }
            chains = Math.max(chains, tails.size());
        }
        return IntStream.range(0, chains)
                .mapToObj(chain -> IntStream.range(0, chainOf.length)
                        .filter(ask -> chainOf[ask] == chain)
                        .toArray())
                .toList();
    }

    /** Adds a window to the first chain that it can follow, or to a new one. */
    private static int extend(List<long[]> tails, long start, long end) {
        for (int chain = 0; chain < tails.size(); chain++) {
            long[] tail = tails.get(chain);
            if (tail[0] <= start && tail[1] <= end) {
                tail[0] = start;
                tail[1] = end;
                return chain;
            }
        }
        tails.add(new long[] {start, end});
        return tails.size() - 1;
    }
}
