package dev.millrace.insights;

import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;

/** The best few comparisons of one subject: by score, and then by the order of the questions. */
final class Podium {
    private static final Comparator<Results.Comparison> BEST_FIRST = Comparator.comparingDouble(
                    Results.Comparison::score)
            .reversed()
            .thenComparingInt(Results.Comparison::question);

    private final int places;
    private final PriorityQueue<Results.Comparison> worstFirst = new PriorityQueue<>(BEST_FIRST.reversed());
    private double leastScore = -1;
    private int questionOfLeast;

    Podium(int places) {
        this.places = places;
    }

    boolean admits(double score, int question) {
        return score > leastScore || (score == leastScore && question < questionOfLeast);
    }

    /** Adds one that it admits. */
    void add(Results.Comparison comparison) {
        if (worstFirst.size() == places) {
            worstFirst.remove();
        }
        worstFirst.add(comparison);
        if (worstFirst.size() == places) {
            leastScore = worstFirst.element().score();
            questionOfLeast = worstFirst.element().question();
        }
    }

    List<Results.Comparison> inOrder() {
        return worstFirst.stream().sorted(BEST_FIRST).toList();
    }
}
