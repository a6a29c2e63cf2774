package dev.millrace.internal.step.insights;

import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.duckdb.TextRow;
import dev.millrace.internal.exec.Task;
import dev.millrace.internal.exec.TaskContext;
import dev.millrace.internal.exec.WrittenFile;
import dev.millrace.internal.sql.Column;
import dev.millrace.kernels.privacy.Population;
import java.io.Serializable;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Compares some subjects with their peers, ranks the comparisons and words the best. Of other owners' subjects, it uses
 * only the published totals.
 *
 * @param asked every question, in the order of {@code ask}
 */
record RankInsights(
        SubjectDictionary roster,
        SubjectValues values,
        List<DecideCells.Result> decided,
        SubjectRanges.Shard shard,
        List<RankedQuestion> asked,
        int top,
        InsightWording wording,
        Column subject)
        implements Task<RankInsights.Result> {
    record Result(WrittenFile block, Coverage coverage) implements Serializable {}

    /** What each level that had to be climbed leaves of a score. */
    private static final double CLIMB = 0.8;

    /** Scores are cut to about 10 digits, so that the order in which doubles were added does not settle a tie. */
    private static final int NOISE_BITS = 19;

    @Override
    public Result run(TaskContext context) {
        Population population = roster.population(context);
        SubjectRanges ranges = values.ranges();
        int first = ranges.start(shard.first());
        int end = ranges.start(shard.end());
        TopK[] podiums = Stream.generate(() -> new TopK(top)).limit(end - first).toArray(TopK[]::new);
        Coverage.Counter coverage = new Coverage.Counter(asked.size(), roster.levels());
        Inputs inputs = new Inputs(population);
        // Those of one bundle come together, so that it is read once.
        List<Integer> shown = IntStream.range(0, asked.size())
                .filter(question -> !asked.get(question).hidden())
                .boxed()
                .sorted(Comparator.comparingInt(
                        question -> values.bundleOf(asked.get(question).inputs().get(0))))
                .toList();
        for (int question : shown) {
            List<PeerFigures> own = Lists.map(asked.get(question).inputs(), inputs::of);
            PeerComparisons all =
                    PeerComparisons.of(context, asked.get(question), own, values.type(), roster.levels(), first, end);
            coverage.add(question, all, own, first);
            rank(question, all, podiums);
        }
        List<String> spoken = Stream.concat(
                        Stream.of(SubjectDictionary.ID),
                        IntStream.range(0, wording.spoken().size()).mapToObj(SubjectDictionary::spoken))
                .toList();
        List<TextRow> profiles = context.rows(roster.rows()
                .where(SubjectDictionary.ID + " >= " + first + " AND " + SubjectDictionary.ID + " < " + end)
                .select(spoken)
                .orderBy(SubjectDictionary.ID));
        InsightsWriter results = new InsightsWriter(wording, values.type());
        for (int id = first; id < end; id++) {
            List<InsightsWriter.Comparison> best = podiums[id - first].inOrder();
            for (int rank = 0; rank < best.size(); rank++) {
                results.add(id, rank + 1L, best.get(rank), profiles.get(id - first));
            }
        }
        return new Result(results.write(context, roster, subject), coverage.total());
    }

    /** Reads the figures of the questions that read rows, and keeps those of the last bundle. */
    private final class Inputs {
        private final Population population;
        private final int firstRange;
        private final int endRange;
        private int bundle = -1;
        private List<FormulaValues> figures = List.of();

        Inputs(Population population) {
            SubjectRanges ranges = values.ranges();
            this.population = population;
            // An owner's subjects are neighbours, but may reach into other shards.
            this.firstRange = OwnerContributions.startOfOwner(population, ranges.start(shard.first())) >> ranges.bits();
            this.endRange =
                    ((OwnerContributions.endOfOwner(population, ranges.start(shard.end()) - 1) - 1) >> ranges.bits())
                            + 1;
        }

        PeerFigures of(int question) {
            SubjectRanges ranges = values.ranges();
            if (bundle != values.bundleOf(question)) {
                bundle = values.bundleOf(question);
                figures = IntStream.range(firstRange, endRange)
                        .mapToObj(range -> values.figures(bundle, range))
                        .toList();
            }
            int place = values.bundles().get(bundle).indexOf(question);
            FormulaValues own = FormulaValues.concat(IntStream.range(firstRange, endRange)
                    .mapToObj(range -> figures.get(range - firstRange)
                            .slice(place * ranges.size(range), (place + 1) * ranges.size(range)))
                    .toList());
            return new PeerFigures(
                    population, own, ranges.start(firstRange), PublishedCells.of(decided, question, roster.levels()));
        }
    }

    private void rank(int question, PeerComparisons all, TopK[] podiums) {
        RankedQuestion own = asked.get(question);
        double[] weights = IntStream.range(0, roster.levels())
                .mapToDouble(level -> own.weight() * Math.pow(CLIMB, level))
                .toArray();
        for (int row = 0; row < podiums.length; row++) {
            int level = all.levels()[row];
            if (level >= 0) {
                double score = score(weights[level], all.values().reals()[row], all.peerValues()[row], own.scale());
                if (podiums[row].admits(score, question)) {
                    podiums[row].add(new InsightsWriter.Comparison(
                            question,
                            own.topic(),
                            all.values(),
                            row,
                            level,
                            all.peerValues()[row],
                            all.peers()[row],
                            all.carried().get(row),
                            score));
                }
            }
        }
    }

    private static double score(double weight, double value, double peerValue, double scale) {
        double distance = Math.min(
                1, Math.abs(value - peerValue) / Math.max(scale, Math.max(Math.abs(value), Math.abs(peerValue))));
        long bits = Double.doubleToRawLongBits(distance > 1e-12 ? weight * distance : 0);
        return Double.longBitsToDouble((bits + (1L << (NOISE_BITS - 1))) >> NOISE_BITS << NOISE_BITS);
    }

    @Override
    public long weight() {
        return (long) (shard.end() - shard.first()) << values.ranges().bits();
    }

    @Override
    public long heapBytes() {
        return weight() * (32L * asked.size() + 400L * Math.min(top, asked.size()));
    }
}
