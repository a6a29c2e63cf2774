package dev.millrace.internal.step.insights;

import dev.millrace.internal.plan.Shuffle;
import java.io.Serializable;
import java.util.List;
import java.util.stream.IntStream;

/** The subjects, cut into ranges of 2^bits, so that what is computed for one range stays in the processor's cache. */
record SubjectRanges(int subjects, int bits) implements Serializable {
    private static final int MAX_RANGES = 1023;
    private static final int CACHED_SUBJECTS = 1024;

    static SubjectRanges of(int subjects, int questions, long blockRows) {
        int bits = Long.numberOfTrailingZeros(
                Long.highestOneBit(Math.max(1, Math.min(CACHED_SUBJECTS, blockRows / questions))));
        while (subjects >> bits >= MAX_RANGES) {
            bits++;
        }
        return new SubjectRanges(subjects, bits);
    }

    int count() {
        return subjects == 0 ? 0 : ((subjects - 1) >> bits) + 1;
    }

    /** The first subject of a range, or for {@link #count}, the number of subjects. */
    int start(int range) {
        return (int) Math.min(subjects, (long) range << bits);
    }

    int size(int range) {
        return start(range + 1) - start(range);
    }

    /** Neighbouring ranges that one task takes, [first, end). */
    record Shard(int first, int end) implements Serializable {}

    /** Shards of up to this many subjects, or of one range. They are of one size, so that they finish together. */
    List<Shard> shards(long shardSubjects) {
        int shards = Shuffle.shardCount(count(), Math.max(1, Math.min(MAX_RANGES, shardSubjects >> bits)));
        int step = Math.max(1, (count() + shards - 1) / shards);
        return IntStream.iterate(0, first -> first < count(), first -> first + step)
                .mapToObj(first -> new Shard(first, Math.min(count(), first + step)))
                .toList();
    }
}
