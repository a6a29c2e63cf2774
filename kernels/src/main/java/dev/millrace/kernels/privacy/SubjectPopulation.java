package dev.millrace.kernels.privacy;

import dev.millrace.kernels.collect.Gather;
import dev.millrace.kernels.collect.GroupedIndex;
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
    private final GroupedIndex subjectsByOwner;
    private final boolean[] isAlone;
    /** For each level, the places in {@code subjectsByOwner} of each group's subjects. */
    private final GroupedIndex[] placesByGroup;
    /** The owner of each member of {@code subjectsByLeaf}. */
    private final int[] ownersByLeaf;
    /** For each level, the group of each leaf. */
    private final int[][] groupsOfLeaves;

    /**
     * Everything is numbered from 0.
     *
     * @param groups for each level, closest first, each subject's group, or -1 if it has none
     */
    public SubjectPopulation(int[] owners, int[][] groups) {
        this.owners = owners;
        this.groups = groups;
        this.ownerCount = count(owners);
        this.leaves = leaves(owners.length, groups);
        this.subjectsByLeaf = new GroupedIndex(leaves, count(leaves));
        this.subjectsByOwner = new GroupedIndex(owners, ownerCount);
        this.isAlone = areAlone(owners, subjectsByOwner);
        this.ownersByLeaf = Gather.ints(owners, subjectsByLeaf.members());
        this.leavesByGroup = new GroupedIndex[groups.length];
        this.placesByGroup = new GroupedIndex[groups.length];
        this.groupsOfLeaves = new int[groups.length][];
        int[] firstSubjects = IntStream.range(0, leafCount())
                .map(leaf -> subjectsByLeaf.member(subjectsByLeaf.start(leaf)))
                .toArray();
        for (int level = 0; level < groups.length; level++) {
            int count = count(groups[level]);
            groupsOfLeaves[level] = Gather.ints(groups[level], firstSubjects);
            leavesByGroup[level] = new GroupedIndex(groupsOfLeaves[level], count);
            placesByGroup[level] = new GroupedIndex(Gather.ints(groups[level], subjectsByOwner.members()), count);
        }
    }

    private static int[] leaves(int subjects, int[][] groups) {
        int[] leaves = new int[subjects];
        for (int[] level : groups) {
            long[] pairs = new long[subjects];
            for (int subject = 0; subject < subjects; subject++) {
                pairs[subject] = (long) leaves[subject] << 32 | (level[subject] + 1);
            }
            leaves = new LongDictionary().ofEach(pairs);
        }
        return leaves;
    }

    private static boolean[] areAlone(int[] owners, GroupedIndex byOwner) {
        boolean[] areAlone = new boolean[owners.length];
        for (int subject = 0; subject < owners.length; subject++) {
            areAlone[subject] = byOwner.end(owners[subject]) - byOwner.start(owners[subject]) == 1;
        }
        return areAlone;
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

    /** Whether a subject is its owner's only one. */
    public boolean hasOwnerToItself(int subject) {
        return isAlone[subject];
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
        return groupsOfLeaves[level][leaf];
    }

    int[] leavesOf(int level, int group) {
        return leavesByGroup[level].members(group);
    }

    /** The subjects of a group, gathered by owner. The list may be changed. */
    List<int[]> subjectsByOwner(int level, int group) {
        return gather(Gather.ints(subjectsByOwner.members(), placesByGroup[level].members(group)));
    }

    /** The same for the subjects of some leaves. */
    List<int[]> subjectsByOwner(int[] someLeaves) {
        return gather(IntStream.of(someLeaves)
                .flatMap(leaf -> IntStream.of(subjectsOf(leaf)))
                .mapToLong(subject -> (long) owners[subject] << 32 | subject)
                .sorted()
                .mapToInt(pair -> (int) pair)
                .toArray());
    }

    private List<int[]> gather(int[] sorted) {
        List<int[]> gathered = new ArrayList<>();
        for (int start = 0, end = 0; start < sorted.length; start = end) {
            while (end < sorted.length && owners[sorted[end]] == owners[sorted[start]]) {
                end++;
            }
            gathered.add(Arrays.copyOfRange(sorted, start, end));
        }
        return gathered;
    }

    GroupedIndex subjectsByOwner() {
        return subjectsByOwner;
    }

    /** The owner of each subject. The array is shared, not copied. */
    int[] owners() {
        return owners;
    }

    int[] subjectsOf(int leaf) {
        return subjectsByLeaf.members(leaf);
    }

    /** Those of the subjects' amounts that are not NaN, with a run for each leaf. */
    OwnedAmounts byLeaf(double[] amounts) {
        int count = present(amounts);
        OwnedAmounts kept = new OwnedAmounts(new int[leafCount() + 1], new int[count + 1], new double[count + 1]);
        for (int leaf = 0; leaf < leafCount(); leaf++) {
            kept.starts()[leaf + 1] = keep(amounts, leaf, kept);
        }
        return kept;
    }

    /** How many amounts are not NaN. */
    static int present(double[] amounts) {
        int count = 0;
        for (double amount : amounts) {
            count += Double.isNaN(amount) ? 0 : 1;
        }
        return count;
    }

    private int keep(double[] amounts, int leaf, OwnedAmounts kept) {
        int next = kept.starts()[leaf];
        for (int place = subjectsByLeaf.start(leaf), end = subjectsByLeaf.end(leaf); place < end; place++) {
            double amount = amounts[subjectsByLeaf.member(place)];
            kept.owners()[next] = ownersByLeaf[place];
            kept.amounts()[next] = amount;
            next += Double.isNaN(amount) ? 0 : 1;
        }
        return next;
    }

    /** One more than the greatest. */
    static int count(int[] numbers) {
        int greatest = -1;
        for (int number : numbers) {
            greatest = Math.max(greatest, number);
        }
        return greatest + 1;
    }
}
