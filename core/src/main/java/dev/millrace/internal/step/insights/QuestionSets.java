package dev.millrace.internal.step.insights;

import dev.millrace.internal.base.files.ArrayReader;
import dev.millrace.internal.base.files.ArrayWriter;
import dev.millrace.kernels.collect.IntList;
import dev.millrace.kernels.collect.LongDictionary;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;

/** Numbers the sets of questions that rows match. Rows of one kind and one subject need never be told apart. */
final class QuestionSets {
    /** A row that matches no question. */
    static final int NONE = -1;

    private final Map<BitSet, Integer> numbers = new HashMap<>();
    private final List<BitSet> questions = new ArrayList<>();

    /** The kind of the rows that match these questions. The set is kept, so the caller must not change it. */
    int of(BitSet matched) {
        if (matched.isEmpty()) {
            return NONE;
        }
        return numbers.computeIfAbsent(matched, unused -> {
            questions.add(matched);
            return questions.size() - 1;
        });
    }

    /** The questions of each kind. */
    List<BitSet> questions() {
        return questions;
    }

    /** Writes each item's kind, after the sets of questions that those kinds stand for. */
    void write(ArrayWriter arrays, int[] kinds) throws IOException {
        LongDictionary used = LongDictionary.below(questions.size());
        long[] renumbered = renumber(kinds, used);
        LongStream.Builder members = LongStream.builder();
        for (int kind = 0; kind < used.size(); kind++) {
            questions.get((int) used.value(kind)).stream().forEach(members::add);
            members.add(NONE);
        }
        arrays.longs(members.build().toArray());
        arrays.longs(renumbered);
    }

    /** Reads the kinds that another instance wrote, and gives them this one's numbers. */
    int[] read(ArrayReader arrays) throws IOException {
        IntList ours = new IntList();
        BitSet matched = new BitSet();
        for (long member : arrays.longs()) {
            if (member == NONE) {
                ours.add(of(matched));
                matched = new BitSet();
            } else {
                matched.set((int) member);
            }
        }
        long[] theirs = arrays.longs();
        int[] kinds = new int[theirs.length];
        for (int item = 0; item < kinds.length; item++) {
            kinds[item] = ours.items[(int) theirs[item]];
        }
        return kinds;
    }

    private static long[] renumber(int[] kinds, LongDictionary used) {
        long[] renumbered = new long[kinds.length];
        for (int item = 0; item < kinds.length; item++) {
            renumbered[item] = used.of(kinds[item]);
        }
        return renumbered;
    }
}
