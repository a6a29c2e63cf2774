package dev.millrace.kernels.privacy;

import java.util.Arrays;
import java.util.BitSet;
import java.util.stream.Stream;

/** Finds the cells that differ from an earlier release by something, but not by a safe set. */
public final class Changes {
    private final Population population;
    private final Safety safety;

    /** For each question and level. */
    private final BitSet[][] telling;

    public Changes(Population population, Safety safety, int questions) {
        this.population = population;
        this.safety = safety;
        this.telling = new BitSet[questions][];
        Arrays.setAll(
                telling,
                question ->
                        Stream.generate(BitSet::new).limit(population.levels()).toArray(BitSet[]::new));
    }

    /**
     * Compares one question with an earlier release.
     *
     * <p>A cell that was not published then is compared too, if any of its subjects was in one that was: the totals of two
     * towns last year, and of their region now, would give away a newcomer just as well.
     *
     * @param then the subjects of that release; owners and groups that are still here have the numbers that they have now
     * @param released the value of each of those subjects that was in a published cell, and NaN for the others
     */
    public void compare(int question, double[] values, Population then, double[] released) {
        Totals totals = new Totals(safety, Math.max(population.ownerCount(), then.ownerCount()));
        Cells before = new Cells(then, released);
        for (int level = 0; level < population.levels(); level++) {
            for (int group = 0; group < Math.min(population.groups(level), then.groups(level)); group++) {
                int[] earlier = then.leavesOf(level, group);
                if (before.isNeededBy(earlier)) {
                    before.add(totals, earlier, -1);
                    for (int leaf : population.leavesOf(level, group)) {
                        population.addLeaf(totals, leaf, values, 1);
                    }
                    telling[question][level].set(
                            group, !totals.isHarmlessDifference() || isTelling(question, level, group));
                }
            }
        }
    }

    boolean isTelling(int question, int level, int group) {
        return telling[question][level].get(group);
    }
}
