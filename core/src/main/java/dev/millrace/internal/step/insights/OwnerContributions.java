package dev.millrace.internal.step.insights;

import dev.millrace.kernels.privacy.SubjectPopulation;
import java.util.HashMap;
import java.util.Map;

/** What one owner's subjects contribute to a cell, which is left out of their peers' mean. Call it in the order of the subjects. */
final class OwnerContributions {
    private record Share(double total, long count) {}

    private final SubjectPopulation population;
    private final double[] values;
    private final int firstSubject;

    /** The contributions of the latest owner with several subjects, by level and group. */
    private final Map<Long, Share> shares = new HashMap<>();

    private int end;
    private boolean isAlone;
    private double total;
    private long count;

    /** @param values from {@code firstSubject} on, with all the subjects of each owner that is asked about */
    OwnerContributions(SubjectPopulation population, double[] values, int firstSubject) {
        this.population = population;
        this.values = values;
        this.firstSubject = firstSubject;
    }

    static int startOfOwner(SubjectPopulation population, int subject) {
        int start = subject;
        while (start > 0 && population.owner(start - 1) == population.owner(subject)) {
            start--;
        }
        return start;
    }

    static int endOfOwner(SubjectPopulation population, int subject) {
        int end = subject + 1;
        while (end < population.subjects() && population.owner(end) == population.owner(subject)) {
            end++;
        }
        return end;
    }

    /** Finds what a subject's owner contributes to that subject's cell. */
    void find(int subject, int level) {
        if (subject >= end) {
            int start = startOfOwner(population, subject);
            end = endOfOwner(population, subject);
            isAlone = end - start == 1;
            if (!isAlone) {
                addUp(start);
            }
        }
        if (isAlone) {
            double value = values[subject - firstSubject];
            total = Double.isNaN(value) ? 0 : value;
            count = Double.isNaN(value) ? 0 : 1;
        } else {
            Share share = shares.getOrDefault(cell(level, subject), new Share(0, 0));
            total = share.total();
            count = share.count();
        }
    }

    double total() {
        return total;
    }

    long count() {
        return count;
    }

    private void addUp(int start) {
        shares.clear();
        for (int subject = start; subject < end; subject++) {
            double value = values[subject - firstSubject];
            for (int level = 0; !Double.isNaN(value) && level < population.levels(); level++) {
                shares.merge(
                        cell(level, subject),
                        new Share(value, 1),
                        (one, other) -> new Share(one.total() + other.total(), one.count() + other.count()));
            }
        }
    }

    private long cell(int level, int subject) {
        return ((long) level << Integer.SIZE) + population.group(level, subject);
    }
}
