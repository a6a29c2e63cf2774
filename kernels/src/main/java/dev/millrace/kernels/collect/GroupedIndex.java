package dev.millrace.kernels.collect;

import java.util.Arrays;

/** Groups the indices [0, n) into parts, by a counting sort. Within a part they ascend. */
public final class GroupedIndex {
    /** The loops take so many numbers a call, as one that is called often is optimised sooner than one that runs long. */
    private static final int RUN = 1 << 11;

    private final int[] starts;
    private final int[] members;

    /** @param partOf the part of each number, or -1 to leave it out */
    public GroupedIndex(int[] partOf, int parts) {
        this.starts = starts(partOf, parts);
        this.members = new int[starts[parts]];
        int[] next = starts.clone();
        for (int first = 0; first < partOf.length; first += RUN) {
            deal(partOf, first, first + Math.min(RUN, partOf.length - first), next, members);
        }
    }

    /** Where each part would start, and then where the last would end. */
    public static int[] starts(int[] partOf, int parts) {
        int[] starts = new int[parts + 1];
        for (int first = 0; first < partOf.length; first += RUN) {
            count(partOf, first, first + Math.min(RUN, partOf.length - first), starts);
        }
        starts[0] = 0;
        accumulate(starts);
        return starts;
    }

    private static void count(int[] partOf, int first, int end, int[] sizes) {
        for (int number = first; number < end; number++) {
            sizes[partOf[number] + 1]++;
        }
    }

    private static void accumulate(int[] sizes) {
        for (int part = 1; part < sizes.length; part++) {
            sizes[part] += sizes[part - 1];
        }
    }

    private static void deal(int[] partOf, int first, int end, int[] next, int[] members) {
        for (int number = first; number < end; number++) {
            if (partOf[number] >= 0) {
                members[next[partOf[number]]++] = number;
            }
        }
    }

    public int parts() {
        return starts.length - 1;
    }

    /** A part's members are at the places [start, end). */
    public int start(int part) {
        return starts[part];
    }

    public int end(int part) {
        return starts[part + 1];
    }

    public int member(int place) {
        return members[place];
    }

    public int[] members(int part) {
        return Arrays.copyOfRange(members, start(part), end(part));
    }

    /** The members of every part, end to end. The array is shared, not copied. */
    public int[] members() {
        return members;
    }

    /** The place of each number, if none was left out. */
    public int[] places() {
        int[] places = new int[members.length];
        for (int place = 0; place < members.length; place++) {
            places[members[place]] = place;
        }
        return places;
    }
}
