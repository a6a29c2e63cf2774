package dev.millrace.internal.step.features.window;

import dev.millrace.internal.plan.time.WindowBound;
import dev.millrace.kernels.window.ArrivalOrder;
import dev.millrace.kernels.window.KeyTimeOrder;
import dev.millrace.kernels.window.MonotonicChains;
import dev.millrace.kernels.window.RowRanges;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongUnaryOperator;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * What some rows of a bucket see through one window. Along these rows, the window only moves forward.
 *
 * @param asks the places of the rows in their bucket; null if they are all of it
 * @param arrivals null if every event is visible from its own time
 * @param unbroken of each range of events, those before the first that has not arrived
 * @param summaries null if the bucket has none
 */
@SuppressWarnings("ArrayRecordComponent") // never compared
record WindowRanges(
        int @Nullable [] asks,
        RowRanges events,
        @Nullable ArrivalOrder arrivals,
        RowRanges unbroken,
        @Nullable RowRanges summaries) {

    /** Finds the views of one bucket. */
    static final class Finder {
        private record Search(
                KeyTimeOrder among,
                KeyTimeOrder asks,
                @Nullable WindowBound bound) {}

        private final KeyTimeOrder events;
        private final @Nullable KeyTimeOrder byArrival;
        private final long[] ranks;
        private final @Nullable KeyTimeOrder summaries;
        private final ZoneId zone;

        /** Windows that start or end alike share the search. */
        private final Map<Search, int[]> found = new HashMap<>();

        /** @param delays how long after its time each event arrives; null if none is late */
        Finder(KeyTimeOrder events, long @Nullable [] delays, @Nullable KeyTimeOrder summaries, ZoneId zone) {
            this.events = events;
            this.byArrival = delays == null ? null : events.delayedBy(delays);
            this.ranks = byArrival == null
                    ? new long[0]
                    : byArrival.restore(LongStream.range(0, events.size()).toArray());
            this.summaries = summaries;
            this.zone = zone;
        }

        /** Views that have each row once. */
        List<WindowRanges> of(Window window, KeyTimeOrder asks) {
            List<LongUnaryOperator> bounds = window.unorderedAnchors(zone).stream()
                    .map(anchor -> anchor.in(zone))
                    .toList();
            if (bounds.stream().allMatch(bound -> MonotonicChains.neverDecreases(asks, bound))) {
                return List.of(view(window, asks, null));
            }
            return MonotonicChains.of(asks, bounds).stream()
                    .map(chain -> view(window, asks.only(chain), chain))
                    .toList();
        }

        private WindowRanges view(Window window, KeyTimeOrder asks, int @Nullable [] places) {
            RowRanges ranges = ranges(events, asks, window);
            ArrivalOrder arrivals =
                    byArrival == null ? null : new ArrivalOrder(ranks, places(byArrival, asks, window.deadline()));
            return new WindowRanges(
                    places,
                    ranges,
                    arrivals,
                    arrivals == null ? ranges : arrivals.unbroken(ranges),
                    summaries == null ? null : ranges(summaries, asks, window));
        }

        private RowRanges ranges(KeyTimeOrder among, KeyTimeOrder asks, Window window) {
            return new RowRanges(
                    seek(new Search(among, asks, window.start()), window.startIn(zone)),
                    places(among, asks, window.end()));
        }

        private int[] places(KeyTimeOrder among, KeyTimeOrder asks, WindowBound bound) {
            return seek(new Search(among, asks, bound), bound.in(zone));
        }

        private int[] seek(Search search, LongUnaryOperator bound) {
            return found.computeIfAbsent(search, unused -> RowRanges.seek(search.among(), search.asks(), bound));
        }
    }
}
