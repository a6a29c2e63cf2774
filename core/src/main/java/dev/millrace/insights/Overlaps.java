package dev.millrace.insights;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Links the questions of one formula that share a row. Those that are not linked cannot tell on each other. */
final class Overlaps {
    /** More would only be more tasks. */
    private static final int MOST_BUNDLES_OF_FORMULA = 16;

    private final Questionnaire questionnaire;
    private final int[] parents;

    Overlaps(Questionnaire questionnaire) {
        this.questionnaire = questionnaire;
        this.parents = IntStream.range(0, questionnaire.questions().size()).toArray();
    }

    /** Notes that some row matches all these questions. */
    void link(BitSet questions) {
        Map<Integer, Integer> firstOfFormula = new HashMap<>();
        questions.stream()
                .forEach(question ->
                        link(question, firstOfFormula.computeIfAbsent(formulaOf(question), unused -> question)));
    }

    /** Takes in what another has found. */
    void link(List<Integer> firsts) {
        IntStream.range(0, firsts.size()).forEach(question -> link(question, firsts.get(question)));
    }

    /** For each question, the first that it is linked to. */
    List<Integer> firsts() {
        return IntStream.range(0, parents.length).mapToObj(this::root).toList();
    }

    /** The questions, in bundles that each have one formula and can be decided apart, in the order of the formulas. */
    List<List<Integer>> bundles() {
        Map<List<Integer>, List<Integer>> bundles = new LinkedHashMap<>();
        int[] dealt = new int[questionnaire.formulas().size()];
        int[] turns = new int[parents.length];
        for (int question = 0; question < parents.length; question++) {
            turns[question] = root(question) == question
                    ? dealt[formulaOf(question)]++ % MOST_BUNDLES_OF_FORMULA
                    : turns[root(question)];
            bundles.computeIfAbsent(List.of(formulaOf(question), turns[question]), unused -> new ArrayList<>())
                    .add(question);
        }
        return bundles.values().stream()
                .sorted(Comparator.comparingInt(bundle -> formulaOf(bundle.get(0))))
                .toList();
    }

    private void link(int one, int other) {
        int first = Math.min(root(one), root(other));
        parents[Math.max(root(one), root(other))] = first;
    }

    private int root(int question) {
        int root = question;
        while (parents[root] != root) {
            parents[root] = parents[parents[root]];
            root = parents[root];
        }
        return root;
    }

    private int formulaOf(int question) {
        return questionnaire.questions().get(question).formula();
    }
}
