package dev.millrace.kernels.privacy;

import dev.millrace.kernels.collect.Ints;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The cells of one question, one for each group at each level, and which of them are published. */
public final class Cells {
    private final Population population;
    private final double[] values;
    private final BitSet[] published;
    private final int[] valuedInLeaf;

    /** The leaves in which some subject has a value. */
    private final BitSet filled = new BitSet();

    /** For each level, how many of those each group has. */
    private final int[][] filledLeaves;

    Cells(Population population, double[] values) {
        this.population = population;
        this.values = values;
        this.valuedInLeaf = new int[population.leafCount()];
        this.published = Stream.generate(BitSet::new).limit(population.levels()).toArray(BitSet[]::new);
        this.filledLeaves = new int[population.levels()][];
        for (int subject = 0; subject < values.length; subject++) {
            if (!Double.isNaN(values[subject])) {
                valuedInLeaf[population.leaf(subject)]++;
            }
        }
        IntStream.range(0, valuedInLeaf.length)
                .filter(leaf -> valuedInLeaf[leaf] > 0)
                .forEach(filled::set);
        for (int level = 0; level < population.levels(); level++) {
            filledLeaves[level] = new int[population.groups(level)];
            for (int leaf = filled.nextSetBit(0); leaf >= 0; leaf = filled.nextSetBit(leaf + 1)) {
                int group = population.groupOfLeaf(level, leaf);
                if (group >= 0) {
                    filledLeaves[level][group]++;
                }
            }
        }
    }

    /** How many subjects have a value. */
    public long valued() {
        return IntStream.of(valuedInLeaf).asLongStream().sum();
    }

    /** How many of those are in a published cell. */
    public long answered() {
        return filled.stream()
                .filter(leaf -> levelOfLeaf(leaf) >= 0)
                .mapToLong(leaf -> valuedInLeaf[leaf])
                .sum();
    }

    /** The total of each group's values at a level, or NaN for one that is not published. They roll up from the subjects. */
    public double[] totals(int level) {
        double[] totals = new double[population.groups(level)];
        Arrays.setAll(totals, group -> published[level].get(group) ? 0 : Double.NaN);
        forEachPublished(level, (group, value) -> totals[group] += value);
        return totals;
    }

    /** How many values each of those totals is of. */
    public int[] counts(int level) {
        int[] counts = new int[population.groups(level)];
        forEachPublished(level, (group, value) -> counts[group]++);
        return counts;
    }

    private interface Sink {
        void accept(int group, double value);
    }

    private void forEachPublished(int level, Sink sink) {
        for (int subject = 0; subject < values.length; subject++) {
            int group = population.group(level, subject);
            if (group >= 0 && !Double.isNaN(values[subject]) && published[level].get(group)) {
                sink.accept(group, values[subject]);
            }
        }
    }

    /** Whether some subject in these leaves has a value, but no published group yet. */
    boolean isNeededBy(int[] leaves) {
        for (int leaf : leaves) {
            if (filled.get(leaf) && levelOfLeaf(leaf) < 0) {
                return true;
            }
        }
        return false;
    }

    boolean isPublished(int level, int group) {
        return group >= 0 && published[level].get(group);
    }

    void setPublished(int level, int group, boolean isPublished) {
        published[level].set(group, isPublished);
    }

    void add(Totals totals, int[] leaves, int sign) {
        for (int leaf : leaves) {
            population.addLeaf(totals, leaf, values, sign);
        }
    }

    /**
     * Whether, if a cell were published, it would be safe less the published cells that lie wholly inside it, and so would
     * each published cell that it lies inside. Where levels cross, those can have come earlier.
     */
    boolean leavesSafeRemainders(int level, int group, Totals totals) {
        int[] leaves = filledLeavesOf(level, group);
        setPublished(level, group, true);
        boolean isSafe = hasSafeRemainder(leaves, totals);
        for (int other = 0; isSafe && other < level; other++) {
            int outerLevel = other;
            int outer = population.groupOfLeaf(other, leaves[0]);
            if (isPublished(other, outer)
                    && IntStream.of(leaves).allMatch(leaf -> population.groupOfLeaf(outerLevel, leaf) == outer)) {
                isSafe = hasSafeRemainder(filledLeavesOf(other, outer), totals);
            }
        }
        setPublished(level, group, false);
        return isSafe;
    }

    private boolean hasSafeRemainder(int[] leaves, Totals totals) {
        BitSet taken = new BitSet();
        for (int level = 0; leaves.length > 1 && level < population.levels(); level++) {
            Map<Integer, Integer> inside = new HashMap<>();
            for (int leaf : leaves) {
                inside.merge(population.groupOfLeaf(level, leaf), 1, Integer::sum);
            }
            for (int i = 0; i < leaves.length; i++) {
                int group = population.groupOfLeaf(level, leaves[i]);
                if (isPublished(level, group)
                        && filledLeaves[level][group] < leaves.length
                        && inside.getOrDefault(group, 0) == filledLeaves[level][group]) {
                    taken.set(i);
                }
            }
        }
        if (taken.isEmpty()) {
            return true;
        }
        add(
                totals,
                IntStream.range(0, leaves.length)
                        .filter(i -> !taken.get(i))
                        .map(i -> leaves[i])
                        .toArray(),
                1);
        return totals.isSafeRemainder();
    }

    private int[] filledLeavesOf(int level, int group) {
        Ints leaves = new Ints();
        for (int leaf : population.leavesOf(level, group)) {
            if (filled.get(leaf)) {
                leaves.add(leaf);
            }
        }
        return leaves.toArray();
    }

    private int levelOfLeaf(int leaf) {
        for (int level = 0; level < published.length; level++) {
            if (isPublished(level, population.groupOfLeaf(level, leaf))) {
                return level;
            }
        }
        return -1;
    }
}
