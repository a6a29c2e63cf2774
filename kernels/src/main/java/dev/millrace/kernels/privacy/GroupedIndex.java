package dev.millrace.kernels.privacy;

import java.util.Arrays;

/** Groups the indices [0, n) into parts, by a counting sort. Within a part they ascend. */
final class GroupedIndex {
    private final int[] starts;
    private final int[] members;

    /** @param partOf the part of each number, or -1 to leave it out */
    GroupedIndex(int[] partOf, int parts) {
        this.starts = new int[parts + 1];
        for (int part : partOf) {
            starts[part + 1] += part < 0 ? 0 : 1;
        }
        for (int part = 0; part < parts; part++) {
            starts[part + 1] += starts[part];
        }
        this.members = new int[starts[parts]];
        int[] next = Arrays.copyOf(starts, parts);
        for (int number = 0; number < partOf.length; number++) {
            if (partOf[number] >= 0) {
                members[next[partOf[number]]++] = number;
            }
        }
    }

    int parts() {
        return starts.length - 1;
    }

    /** A part's members are at the places [start, end). */
    int start(int part) {
        return starts[part];
    }

    int end(int part) {
        return starts[part + 1];
    }

    int member(int place) {
        return members[place];
    }

    int[] members(int part) {
        return Arrays.copyOfRange(members, start(part), end(part));
    }
}
