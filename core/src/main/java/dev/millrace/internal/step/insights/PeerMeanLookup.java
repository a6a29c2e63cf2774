package dev.millrace.internal.step.insights;

import static java.util.Objects.requireNonNull;

import dev.millrace.kernels.privacy.PeerFigure;
import dev.millrace.kernels.privacy.PrivacyRule;
import dev.millrace.kernels.privacy.SubjectPopulation;
import java.util.BitSet;
import java.util.Map;
import java.util.Optional;

/** The values of one question for some neighbouring subjects, and their peer figures. Call it in the order of the subjects. */
final class PeerMeanLookup {
    private final SubjectPopulation population;
    private final FormulaValues values;
    private final int firstSubject;
    private final PublishedCells cells;
    private final OwnerContributions shares;

    /** @param values from {@code firstSubject} on, with all the subjects of each owner that is asked about */
    PeerMeanLookup(SubjectPopulation population, FormulaValues values, int firstSubject, PublishedCells cells) {
        this.population = population;
        this.values = values;
        this.firstSubject = firstSubject;
        this.cells = cells;
        this.shares = new OwnerContributions(population, values.reals(), firstSubject);
    }

    /** The values of the subjects [first, end). */
    FormulaValues values(int first, int end) {
        return values.slice(first - firstSubject, end - firstSubject);
    }

    boolean has(int level, int subject) {
        return cells.isPublished(population, level, subject) || isCarried(level, subject);
    }

    private boolean isCarried(int level, int subject) {
        Map<Integer, PeerFigure> carried = cells.carried().get(level);
        return !carried.isEmpty() && carried.containsKey(subject);
    }

    /**
     * Finds the figure of each subject from {@code first} on, at its level, unless that is -1.
     *
     * @param peers each is lowered to the number of peers behind this figure
     */
    void lookUp(int[] levels, int first, double[] means, long[] peers, BitSet carried) {
        for (int row = 0; row < levels.length; row++) {
            if (levels[row] >= 0) {
                PeerFigure figure = at(levels[row], first + row);
                means[row] = figure.mean();
                peers[row] = Math.min(peers[row], figure.peers());
                if (isCarried(levels[row], first + row)) {
                    carried.set(row);
                }
            }
        }
    }

    private PeerFigure at(int level, int subject) {
        if (!cells.isPublished(population, level, subject)) {
            return requireNonNull(cells.carried().get(level).get(subject));
        }
        int group = population.group(level, subject);
        shares.find(subject, level);
        return PeerFigure.of(
                cells.totals()[level][group], cells.counts()[level][group], shares.total(), shares.count());
    }

    Optional<PrivacyRule> lossOf(int subject) {
        return cells.lossOf(population, subject);
    }
}
