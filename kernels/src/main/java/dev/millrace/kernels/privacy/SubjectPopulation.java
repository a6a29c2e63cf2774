package dev.millrace.kernels.privacy;

import dev.millrace.kernels.collect.LongDictionary;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The subjects, with their owners and peer groups. Subjects that share their group at every level make a <i>leaf</i>, so
 * every group is a set of leaves, whether the levels nest or cross.
 */
public final class SubjectPopulation {
    private final int[] owners;
    private final int[][] groups;
    private final int ownerCount;
    private final int[] leaves;
    private final GroupedIndex subjectsByLeaf;
    private final GroupedIndex[] leavesByGroup;

    /**
     * Everything is numbered from 0.
     *
     * @param groups for each level, closest first, each subject's group, or -1 if it has none
     */
    public SubjectPopulation(int[] owners, int[][] groups) {
        this.owners = owners;
        this.groups = groups;
        this.ownerCount = count(owners);
        this.leaves = new int[owners.length];
        for (int[] level : groups) {
            LongDictionary numbering = new LongDictionary();
            Arrays.setAll(leaves, subject -> numbering.of((long) leaves[subject] << 32 | (level[subject] + 1)));
        }
        this.subjectsByLeaf = new GroupedIndex(leaves, count(leaves));
        this.leavesByGroup = IntStream.range(0, groups.length)
                .mapToObj(level -> new GroupedIndex(
                        IntStream.range(0, leafCount())
                                .map(leaf -> groupOfLeaf(level, leaf))
                                .toArray(),
                        count(groups[level])))
                .toArray(GroupedIndex[]::new);
    }

    public int subjects() {
        return owners.length;
    }

    public int levels() {
        return groups.length;
    }

    public int groups(int level) {
        return leavesByGroup[level].parts();
    }

    public int group(int level, int subject) {
        return groups[level][subject];
    }

    public int owner(int subject) {
        return owners[subject];
    }

    int ownerCount() {
        return ownerCount;
    }

    int leafCount() {
        return subjectsByLeaf.parts();
    }

    int leaf(int subject) {
        return leaves[subject];
    }

    int groupOfLeaf(int level, int leaf) {
        return groups[level][subjectsByLeaf.member(subjectsByLeaf.start(leaf))];
    }

    int[] leavesOf(int level, int group) {
        return leavesByGroup[level].members(group);
    }

    /** The subjects of a group, gathered by owner. The list may be changed. */
    List<int[]> subjectsByOwner(int level, int group) {
        long[] sorted = IntStream.of(leavesOf(level, group))
                .flatMap(leaf -> IntStream.of(subjectsOf(leaf)))
                .mapToLong(subject -> (long) owners[subject] << 32 | subject)
                .sorted()
                .toArray();
        List<int[]> gathered = new ArrayList<>();
        for (int start = 0, end = 0; start < sorted.length; start = end) {
            while (end < sorted.length && sorted[end] >> 32 == sorted[start] >> 32) {
                end++;
            }
            int[] subjects = new int[end - start];
            for (int i = 0; i < subjects.length; i++) {
                subjects[i] = (int) sorted[start + i];
            }
            gathered.add(subjects);
        }
        return gathered;
    }

    int[] subjectsOf(int leaf) {
        return subjectsByLeaf.members(leaf);
    }

    /** Adds the amounts of a leaf's subjects, with a sign. */
    void addLeaf(OwnerTotals totals, int leaf, double[] amounts, int sign) {
        for (int place = subjectsByLeaf.start(leaf); place < subjectsByLeaf.end(leaf); place++) {
            int subject = subjectsByLeaf.member(place);
            totals.add(owners[subject], sign * amounts[subject]);
        }
    }

    private static int count(int[] numbers) {
        return IntStream.of(numbers).max().orElse(-1) + 1;
    }
}
