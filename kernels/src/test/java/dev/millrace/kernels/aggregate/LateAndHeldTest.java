package dev.millrace.kernels.aggregate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.millrace.kernels.window.ArrivalOrder;
import dev.millrace.kernels.window.RowRanges;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

/** Tallies, which hold their window, and all aggregates over events that arrive out of order. */
class LateAndHeldTest {
    private static final double[] AWKWARD = {
        Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY, 0.0, -0.0, 1e300
    };

    /** Windows over some rows, of which each sees those whose rank is less than its {@code arrived}. */
    @SuppressWarnings("ArrayRecordComponent") // never compared
    private record World(long[] ranks, RowRanges ranges, int[] arrived) {
        static World random(Random random, int size) {
            int delay = random.nextInt(1, 60);
            int[] times = IntStream.range(0, size)
                    .map(row -> row + (random.nextInt(3) == 0 ? random.nextInt(delay) : 0))
                    .toArray();
            List<Integer> byArrival = IntStream.range(0, size)
                    .boxed()
                    .sorted(Comparator.comparingInt(row -> times[row]))
                    .toList();
            RowRanges ranges = AggregateLawsTest.ranges(random, size);
            return new World(
                    IntStream.range(0, size).mapToLong(byArrival::indexOf).toArray(),
                    ranges,
                    IntStream.range(0, ranges.size())
                            .map(i -> (int) IntStream.of(times)
                                    .filter(time -> time < ranges.end(i))
                                    .count())
                            .toArray());
        }

        long[] seen(long[] values, int ask, boolean late) {
            return IntStream.range(ranges.start(ask), ranges.end(ask))
                    .filter(row -> !late || ranks[row] < arrived[ask])
                    .mapToLong(row -> values[row])
                    .toArray();
        }

        long[][] slide(RetractableAggregate tally, boolean late) {
            return late ? tally.slide(ranges, new ArrivalOrder(ranks, arrived)) : tally.slide(ranges);
        }
    }

    @Property(seed = "1", tries = 1000)
    void everyAggregateSeesJustTheEventsThatHaveArrived(@ForAll Subject subject, @ForAll long seed) {
        Random random = new Random(seed);
        int size = random.nextInt(120);
        long[][] values = subject.values.apply(random, size);
        World world = World.random(random, size);
        ArrivalOrder arrivals = new ArrivalOrder(world.ranks(), world.arrived());

        RowRanges arrivedPrefix = arrivals.arrivedPrefix(world.ranges());
        AggregateStates states = new AggregateStates(
                        arrivedPrefix.lengths(), subject.aggregate.slide(values, arrivedPrefix))
                .merge(
                        subject.aggregate,
                        LateEventTree.slide(
                                subject.aggregate, values, world.ranges().after(arrivedPrefix), arrivals));

        AggregateState state = new AggregateState(subject.aggregate);
        for (int ask = 0; ask < world.ranges().size(); ask++) {
            int asked = ask;
            long[][] seen =
                    Stream.of(values).map(word -> world.seen(word, asked, true)).toArray(long[][]::new);
            states.load(ask, state);
            subject.check(seen, 0, seen[0].length, state);
        }
    }

    @Property(seed = "2", tries = 1000)
    void aQuantileIsThatOfTheSortedWindow(@ForAll boolean late, @ForAll long seed) {
        Random random = new Random(seed);
        long[] values = reals(random);
        double fraction = random.nextBoolean() ? random.nextInt(5) / 4.0 : random.nextDouble();
        World world = World.random(random, values.length);

        long[] results = world.slide(new Quantile(values, fraction), late)[0];

        for (int ask = 0; ask < results.length; ask++) {
            double[] sorted = LongStream.of(world.seen(values, ask, late))
                    .mapToDouble(Double::longBitsToDouble)
                    .sorted()
                    .toArray();
            double result = Double.longBitsToDouble(results[ask]);
            double place = fraction * (sorted.length - 1);
            double low = sorted.length == 0 ? 0 : sorted[(int) Math.floor(place)];
            double high = sorted.length == 0 ? 0 : sorted[(int) Math.ceil(place)];
            if (Double.isFinite(low) && Double.isFinite(high)) {
                assertThat(result)
                        .isCloseTo(low + (place % 1) * (high - low), within(1e-13 * (Math.abs(low) + Math.abs(high))));
            } else {
                assertThat(Double.toString(result)).isEqualTo(Double.toString(low + high));
            }
        }
    }

    @Property(seed = "3", tries = 500)
    void aDistinctCountIsTheSizeOfTheWindowsSet(@ForAll boolean late, @ForAll boolean real, @ForAll long seed) {
        Random random = new Random(seed);
        long[] values = reals(random);
        World world = World.random(random, values.length);

        long[] results = world.slide(new DistinctCount(values, real), late)[0];

        for (int ask = 0; ask < results.length; ask++) {
            assertThat(results[ask])
                    .isEqualTo(LongStream.of(world.seen(values, ask, late))
                            .mapToObj(bits -> real
                                    ? Double.toString(Double.longBitsToDouble(bits))
                                            .replace("-0.0", "0.0")
                                    : bits + "")
                            .distinct()
                            .count());
        }
    }

    @Property(seed = "4", tries = 500)
    void theCommonestValuesAreThoseOfTheCountedWindow(@ForAll boolean late, @ForAll boolean real, @ForAll long seed) {
        Random random = new Random(seed);
        long[] values = real || random.nextBoolean()
                ? reals(random)
                : random.longs(random.nextInt(200), 0, random.nextInt(1, 80)).toArray();
        int places = random.nextBoolean() ? 1 : random.nextInt(1, 8);
        World world = World.random(random, values.length);
        Comparator<Long> byValue = real ? Comparator.comparing(Double::longBitsToDouble) : Comparator.naturalOrder();

        long[][] results = world.slide(new CommonestValues(values, real, places), late);

        for (int ask = 0; ask < world.ranges().size(); ask++) {
            int asked = ask;
            List<Long> seen = LongStream.of(world.seen(values, ask, late))
                    .mapToObj(bits -> real && Double.longBitsToDouble(bits) == 0 ? 0 : bits)
                    .toList();
            List<Long> expected = seen.stream()
                    .distinct()
                    .sorted(Comparator.comparing((Long value) -> -Collections.frequency(seen, value))
                            .thenComparing(byValue))
                    .limit(places)
                    .toList();
            assertThat(Stream.of(results).skip(1).limit(results[0][ask]).map(word -> word[asked]))
                    .containsExactlyElementsOf(expected);
        }
    }

    @Test
    void eachValueEntersAndLeavesATallyOnce() {
        int[] steps = new int[1];
        RetractableAggregate counting = new RetractableAggregate() {
            @Override
            public void add(int row) {
                steps[0]++;
            }

            @Override
            public void remove(int row) {
                steps[0]++;
            }

            @Override
            public void result(long[][] results, int index) {}
        };
        int[] ends = IntStream.rangeClosed(1, 10_000).toArray();

        counting.slide(new RowRanges(
                IntStream.of(ends).map(end -> Math.max(0, end - 3000)).toArray(), ends));

        assertThat(steps[0]).isEqualTo(10_000 + 7000);
    }

    private static long[] reals(Random random) {
        int kinds = random.nextInt(1, 200);
        return DoubleStream.generate(() -> random.nextInt(12) == 0
                        ? AWKWARD[random.nextInt(AWKWARD.length)]
                        : random.nextInt(-kinds, kinds) / 4.0)
                .limit(random.nextInt(200))
                .mapToLong(Double::doubleToRawLongBits)
                .toArray();
    }
}
