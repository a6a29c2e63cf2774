package dev.millrace.kernels.privacy;

import java.util.Arrays;
import java.util.stream.IntStream;

/** Deals the owners into lanes. Any dealing keeps the guarantee; an even one lets more cells be published. */
final class Lanes {
    private Lanes() {}

    /**
     * The lane of each owner. The heaviest goes first, to the lane with the fewest owners so far in its closest groups. A
     * tie goes by each wider level in turn, and then by all the owners.
     */
    static int[] deal(Population population, int[] weights, int lanes) {
        int levels = population.levels();
        Partition subjects = new Partition(
                IntStream.range(0, population.subjects()).map(population::owner).toArray(), weights.length);
        int[][] taken = new int[levels + 1][];
        Arrays.setAll(
                taken, level -> new int[Math.multiplyExact(lanes, level < levels ? population.groups(level) : 1)]);
        long[] heaviestFirst = IntStream.range(0, weights.length)
                .filter(owner -> weights[owner] > 0)
                .mapToLong(owner -> (long) -weights[owner] << 32 | owner)
                .sorted()
                .toArray();
        int[] laneOfOwner = new int[weights.length];
        int[][] crowds = new int[lanes][levels + 1];
        for (long entry : heaviestFirst) {
            int[] own = subjects.members((int) entry);
            int best = 0;
            for (int lane = 0; lane < lanes; lane++) {
                for (int level = 0; level <= levels; level++) {
                    crowds[lane][level] = 0;
                    for (int subject : own) {
                        int group = groupOf(population, level, subject);
                        crowds[lane][level] += group < 0 ? 0 : taken[level][group * lanes + lane];
                    }
                }
                best = Arrays.compare(crowds[lane], crowds[best]) < 0 ? lane : best;
            }
            laneOfOwner[(int) entry] = best;
            for (int level = 0; level <= levels; level++) {
                for (int subject : own) {
                    int group = groupOf(population, level, subject);
                    if (group >= 0) {
                        taken[level][group * lanes + best]++;
                    }
                }
            }
        }
        return laneOfOwner;
    }

    /** Past the widest level is one group of everyone. */
    private static int groupOf(Population population, int level, int subject) {
        return level < population.levels() ? population.group(level, subject) : 0;
    }
}
