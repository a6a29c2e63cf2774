package dev.millrace.insights;

import dev.millrace.duck.Row;
import dev.millrace.kernels.privacy.Population;
import dev.millrace.sql.Column;
import dev.millrace.task.ArrayFile;
import dev.millrace.task.Task;
import dev.millrace.task.Workbench;
import dev.millrace.task.Written;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Compares some subjects with their peers, ranks the comparisons and words the best. Of other owners' subjects, it uses
 * only the published totals.
 *
 * @param benchmarks for each bundle
 * @param weights for each question
 */
record RankInsights(
        Roster roster,
        Values values,
        List<ArrayFile> benchmarks,
        SubjectRanges.Shard shard,
        List<Double> weights,
        int top,
        Wording wording,
        Column subject)
        implements Task<Written> {
    /** What each level that had to be climbed leaves of a score. */
    private static final double CLIMB = 0.8;

    /** Scores are cut to about 10 digits, so that the order in which doubles were added does not settle a tie. */
    private static final int NOISE_BITS = 19;

    @Override
    public Written run(Workbench bench) {
        Population population = roster.population(bench);
        SubjectRanges ranges = values.ranges();
        int first = ranges.start(shard.first());
        int end = ranges.start(shard.end());
        Podium[] podiums =
                Stream.generate(() -> new Podium(top)).limit(end - first).toArray(Podium[]::new);
        for (int bundle = 0; bundle < benchmarks.size(); bundle++) {
            compare(bundle, population, podiums);
        }
        List<String> spoken = Stream.concat(
                        Stream.of(Roster.ID),
                        IntStream.range(0, wording.spoken().size()).mapToObj(Roster::spoken))
                .toList();
        List<Row> profiles = bench.rows(roster.rows()
                .where(Roster.ID + " >= " + first + " AND " + Roster.ID + " < " + end)
                .select(spoken)
                .orderBy(Roster.ID));
        Results results = new Results(wording, values.type());
        for (int id = first; id < end; id++) {
            List<Results.Comparison> best = podiums[id - first].inOrder();
            for (int rank = 0; rank < best.size(); rank++) {
                results.add(id, rank + 1L, best.get(rank), profiles.get(id - first));
            }
        }
        return results.write(bench, roster, subject);
    }

    private void compare(int bundle, Population population, Podium[] podiums) {
        SubjectRanges ranges = values.ranges();
        int first = ranges.start(shard.first());
        int end = ranges.start(shard.end());
        // An owner's subjects are neighbours, but may reach into other shards.
        int firstRange = OwnShares.startOfOwner(population, first) >> ranges.bits();
        int endRange = ((OwnShares.endOfOwner(population, end - 1) - 1) >> ranges.bits()) + 1;
        List<Figures> figures = IntStream.range(firstRange, endRange)
                .mapToObj(range -> values.figures(bundle, range))
                .toList();
        double[][] around = values.reals(bundle, firstRange, endRange, range -> figures.get(range - firstRange));
        double[] discounts = IntStream.range(0, roster.levels())
                .mapToDouble(level -> Math.pow(CLIMB, level))
                .toArray();
        for (int place = 0; place < around.length; place++) {
            int question = values.bundles().get(bundle).get(place);
            double weight = weights.get(question);
            Benchmarks cells = benchmarks.get(bundle).read(place, arrays -> Benchmarks.read(arrays, roster.levels()));
            OwnShares own = new OwnShares(population, around[place], ranges.start(firstRange));
            for (int id = first; id < end; id++) {
                double value = around[place][id - ranges.start(firstRange)];
                int level = Double.isNaN(value) ? -1 : cells.levelOf(population, id);
                if (level >= 0) {
                    int group = population.group(level, id);
                    own.find(id, level);
                    long peers = cells.counts()[level][group] - own.count();
                    double others = cells.totals()[level][group] - own.total();
                    // Peers whose values cancel leave only rounding, which would make a huge gap.
                    double peerValue = Math.abs(others) <= 1e-14 * Math.abs(own.total()) ? 0 : others / (double) peers;
                    double score = score(weight * discounts[level], value, peerValue);
                    if (podiums[id - first].admits(score, question)) {
                        int range = id >> ranges.bits();
                        int row = place * ranges.size(range) + id - ranges.start(range);
                        podiums[id - first].add(new Results.Comparison(
                                question, figures.get(range - firstRange), row, level, peerValue, peers, score));
                    }
                }
            }
        }
    }

    private static double score(double weight, double value, double peerValue) {
        double distance = Math.abs(value - peerValue) / Math.max(Math.abs(value), Math.abs(peerValue));
        long bits = Double.doubleToRawLongBits(distance > 1e-12 ? weight * distance : 0);
        return Double.longBitsToDouble((bits + (1L << (NOISE_BITS - 1))) >> NOISE_BITS << NOISE_BITS);
    }

    @Override
    public Class<Written> resultType() {
        return Written.class;
    }

    @Override
    public long weight() {
        return (long) (shard.end() - shard.first()) << values.ranges().bits();
    }

    @Override
    public long heapBytes() {
        return weight() * (32L * weights.size() + 400L * Math.min(top, weights.size()));
    }
}
