package dev.millrace.features.window;

import dev.millrace.kernels.window.Gaps;
import dev.millrace.kernels.window.KeyTimeOrder;
import dev.millrace.kernels.window.Ranges;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The values of one operand in one bucket, in the order of key and time, without the events that do not count. */
final class Values {
    private final KeyTimeOrder order;
    private final Gaps gaps;
    private final long[][] words;
    private final Map<Ranges, Ranges> closed = new HashMap<>();
    private final Map<Ranges, long[]> counts = new HashMap<>();
    private long @Nullable [][] withTimes;

    Values(Timeline.Bucket bucket, Program.Operand operand) {
        this.order = bucket.order();
        BitSet missing = bucket.nulls(operand.inputs().get(0));
        if (operand.lastOfInstant()) {
            missing.or(order.followedAtOnce());
        }
        this.gaps = new Gaps(missing);
        this.words = operand.inputs().stream()
                .flatMap(input -> Stream.of(bucket.values(input)))
                .map(gaps::close)
                .toArray(long[][]::new);
    }

    Gaps gaps() {
        return gaps;
    }

    long[][] words() {
        return words;
    }

    /** The first word of each value, and its time. */
    long[][] withTimes() {
        if (withTimes == null) {
            withTimes = new long[][] {words[0], gaps.close(order.times())};
        }
        return withTimes;
    }

    /** The values of some ranges of events. */
    Ranges ranges(Ranges ofEvents) {
        return closed.computeIfAbsent(ofEvents, gaps::close);
    }

    long[] counts(Ranges ofValues) {
        return counts.computeIfAbsent(ofValues, Ranges::lengths);
    }
}
