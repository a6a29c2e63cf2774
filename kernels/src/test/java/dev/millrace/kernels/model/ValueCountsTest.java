package dev.millrace.kernels.model;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.Random;
import java.util.SortedMap;
import java.util.TreeMap;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class ValueCountsTest {
    /** The values are whole or not, close together or far apart, and near zero or at either end of the 32-bit integers. */
    @Property(seed = "1", tries = 200)
    void theCountsAreThoseOfASortedMap(@ForAll long seed) {
        Random random = new Random(seed);
        double step = new double[] {1, -1, 3, 0.5, 1e8}[random.nextInt(5)];
        double origin = new double[] {-0.0, -7, Integer.MAX_VALUE - 19, Integer.MIN_VALUE}[random.nextInt(4)];
        double[] values = random.ints(random.nextInt(50), 0, 20)
                .mapToDouble(i -> origin + i * step)
                .toArray();
        SortedMap<Double, Double> expected = new TreeMap<>();
        Arrays.stream(values).forEach(value -> expected.merge(value + 0.0, 1.0, Double::sum));

        ValueCounts found = ValueCounts.of(values);

        assertThat(Arrays.stream(found.distinct()).boxed()).containsExactlyElementsOf(expected.keySet());
        assertThat(Arrays.stream(found.counts()).boxed()).containsExactlyElementsOf(expected.values());
    }
}
