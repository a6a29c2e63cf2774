package dev.millrace.kernels.aggregate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.kernels.window.RowRanges;
import java.util.List;
import java.util.Random;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class CategorySumsTest {
    private static final double[] ODD = {Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY};

    @Property(seed = "1", tries = 500)
    void eachRangeHasTheCountAndSumOfItsOwnRowsOfACategory(@ForAll long seed) {
        Random random = new Random(seed);
        // Quarters add up exactly, in any order.
        double[] values = DoubleStream.generate(
                        () -> random.nextInt(40) == 0 ? ODD[random.nextInt(ODD.length)] : random.nextInt(-99, 99) / 4.0)
                .limit(random.nextInt(200))
                .toArray();
        long[] numbers = random.longs(values.length, 0, 12).toArray();
        int[] wanted = random.ints(random.nextInt(1, 8), 0, 9).distinct().toArray();
        int[] ends =
                random.ints(random.nextInt(80), 0, values.length + 1).sorted().toArray();
        int[] starts = new int[ends.length];
        for (int i = 0, start = 0, length = 1 + random.nextInt(60); i < ends.length; i++) {
            start = Math.max(start, ends[i] - random.nextInt(length));
            starts[i] = start;
        }
        long[] bits =
                DoubleStream.of(values).mapToLong(Double::doubleToRawLongBits).toArray();

        CategorySums sums = new CategorySums(numbers, wanted, bits, new RowRanges(starts, ends));

        for (int number : wanted) {
            AggregateStates summed = sums.statesOf(new DoubleSum(), number);
            AggregateStates counted = sums.statesOf(new Count(), number);
            assertThat(counted.words()).isEmpty();
            for (int i = 0; i < ends.length; i++) {
                int[] rows = IntStream.range(starts[i], ends[i])
                        .filter(row -> numbers[row] == number)
                        .toArray();
                Double expected =
                        IntStream.of(rows).mapToDouble(row -> values[row]).reduce(0, Double::sum);
                assertThat(Double.valueOf(Double.longBitsToDouble(summed.words()[0][i])))
                        .isEqualTo(expected);
                assertThat(List.of(summed.counts()[i], counted.counts()[i])).containsOnly((long) rows.length);
            }
        }
    }

    @Test
    void leavesOutOtherAggregates() {
        assertThat(List.of(new ExactSum(), new Variance())).noneMatch(CategorySums::includes);
    }
}
