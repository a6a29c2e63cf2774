package dev.millrace.internal.step.insights;

import dev.millrace.internal.base.files.ArrayReader;
import dev.millrace.internal.base.files.ArrayWriter;
import dev.millrace.kernels.collect.LongDictionary;
import dev.millrace.kernels.privacy.SubjectPopulation;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * Each subject's owner and groups, by hashes of their names.
 *
 * @param groups for each level; 0 is none
 */
@SuppressWarnings("ArrayRecordComponent") // never compared
record SubjectHashes(long[] owners, List<long[]> groups) {
    static SubjectHashes read(ArrayReader arrays, int levels) throws IOException {
        long[] owners = arrays.longs();
        List<long[]> groups = new ArrayList<>();
        for (int level = 0; level < levels; level++) {
            groups.add(arrays.longs());
        }
        return new SubjectHashes(owners, groups);
    }

    void write(ArrayWriter arrays) throws IOException {
        arrays.longs(owners);
        for (long[] level : groups) {
            arrays.longs(level);
        }
    }

    SubjectPopulation population() {
        return numberedAfter(this);
    }

    /** These subjects, with the numbers that their owners and groups have among some others that have the same levels. */
    SubjectPopulation numberedAfter(SubjectHashes others) {
        return new SubjectPopulation(
                numbers(others.owners, owners),
                IntStream.range(0, groups.size())
                        .mapToObj(level -> numbers(others.groups.get(level), groups.get(level)))
                        .toArray(int[][]::new));
    }

    private static int[] numbers(long[] first, long[] hashes) {
        LongDictionary numbering = new LongDictionary();
        numbering.of(0);
        LongStream.of(first).forEach(numbering::of);
        return LongStream.of(hashes).mapToInt(hash -> numbering.of(hash) - 1).toArray();
    }
}
