package dev.millrace.internal.step.insights;

import dev.millrace.internal.base.files.ArrayReader;
import dev.millrace.internal.base.files.ArrayWriter;
import dev.millrace.kernels.privacy.PeerFigure;
import dev.millrace.kernels.privacy.PrivacyRule;
import dev.millrace.kernels.privacy.QuestionCells;
import dev.millrace.kernels.privacy.SubjectPopulation;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What the privacy rules decided of one question, for each level.
 *
 * @param totals for each group; NaN for a cell that is not published
 * @param counts how many values each total is of
 * @param withheld for each group, one more than the ordinal of the {@link PrivacyRule} that withheld it, or 0
 * @param carried by subject, the figures that stand from an earlier release
 */
@SuppressWarnings("ArrayRecordComponent") // never compared
record PublishedCells(double[][] totals, int[][] counts, long[][] withheld, List<Map<Integer, PeerFigure>> carried) {
    private static final List<PrivacyRule> RULES = List.of(PrivacyRule.values());

    static void write(ArrayWriter arrays, QuestionCells cells, int levels) throws IOException {
        for (int level = 0; level < levels; level++) {
            double[] totals = cells.totals(level);
            long[] withheld = new long[totals.length];
            cells.withheld(level).forEach((group, rule) -> withheld[group] = 1L + RULES.indexOf(rule));
            Map<Integer, PeerFigure> carried = cells.carried(level);
            arrays.doubles(totals);
            arrays.ints(cells.counts(level));
            arrays.longs(withheld);
            arrays.ints(carried.keySet().stream().mapToInt(subject -> subject).toArray());
            arrays.doubles(
                    carried.values().stream().mapToDouble(PeerFigure::mean).toArray());
            arrays.longs(carried.values().stream().mapToLong(PeerFigure::peers).toArray());
        }
    }

    static PublishedCells of(List<ApplyPrivacyRules.Result> decided, int question, int levels) {
        ApplyPrivacyRules.Result own = decided.stream()
                .filter(result -> result.questions().contains(question))
                .findFirst()
                .orElseThrow();
        return own.cellsFile().read(own.questions().indexOf(question), arrays -> read(arrays, levels));
    }

    private static PublishedCells read(ArrayReader arrays, int levels) throws IOException {
        PublishedCells read =
                new PublishedCells(new double[levels][], new int[levels][], new long[levels][], new ArrayList<>());
        for (int level = 0; level < levels; level++) {
            read.totals[level] = arrays.doubles();
            read.counts[level] = arrays.ints();
            read.withheld[level] = arrays.longs();
            int[] subjects = arrays.ints();
            double[] means = arrays.doubles();
            long[] peers = arrays.longs();
            Map<Integer, PeerFigure> carried = new HashMap<>();
            for (int i = 0; i < subjects.length; i++) {
                carried.put(subjects[i], new PeerFigure(means[i], peers[i]));
            }
            read.carried.add(carried);
        }
        return read;
    }

    boolean isPublished(SubjectPopulation population, int level, int subject) {
        int group = population.group(level, subject);
        return group >= 0 && counts[level][group] > 0;
    }

    /** Why a subject has no figure: an earlier release, if that withheld any of its cells, or else what withheld the widest. */
    Optional<PrivacyRule> lossOf(SubjectPopulation population, int subject) {
        Optional<PrivacyRule> loss = Optional.empty();
        for (int level = 0; level < withheld.length && !loss.equals(Optional.of(PrivacyRule.RELEASES)); level++) {
            int group = population.group(level, subject);
            if (group >= 0 && withheld[level][group] > 0) {
                loss = Optional.of(RULES.get((int) withheld[level][group] - 1));
            }
        }
        return loss;
    }
}
