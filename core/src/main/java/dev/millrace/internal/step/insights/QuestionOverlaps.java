package dev.millrace.internal.step.insights;

import dev.millrace.internal.base.collect.Lists;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;

/** Links the questions of one {@link QuestionFamilies family} that share a row. The rows of those that are not linked cannot disclose each other. */
final class QuestionOverlaps {
    /** More bundles would add tasks without saving any work. */
    private static final int MAX_BUNDLES_OF_FAMILY = 16;

    private final QuestionProgram program;
    private final UnionFind linked;

    QuestionOverlaps(QuestionProgram program) {
        this.program = program;
        this.linked = new UnionFind(program.questions().size());
    }

    /** Notes that some row matches all these questions. */
    void link(BitSet questions) {
        Map<Integer, Integer> firstOfFamily = new HashMap<>();
        questions.stream()
                .forEach(question ->
                        linked.link(question, firstOfFamily.computeIfAbsent(familyOf(question), unused -> question)));
    }

    /** Adds the links that another instance found, given as its {@link #firsts}. */
    void link(List<Integer> firsts) {
        linked.link(firsts);
    }

    /** For each question, the first that it is linked to. */
    List<Integer> firsts() {
        return linked.firsts();
    }

    /** The questions, in bundles that each lie in one family and share no row with the rest of it. */
    List<List<Integer>> bundles() {
        Map<List<Integer>, SortedSet<Integer>> bundles = new LinkedHashMap<>();
        int[] dealt = new int[program.questions().size()];
        for (List<Integer> set : linked.sets()) {
            int family = familyOf(set.get(0));
            bundles.computeIfAbsent(List.of(family, dealt[family]++ % MAX_BUNDLES_OF_FAMILY), unused -> new TreeSet<>())
                    .addAll(set);
        }
        return Lists.map(bundles.values(), List::copyOf);
    }

    private int familyOf(int question) {
        return program.questions().get(question).family();
    }
}
