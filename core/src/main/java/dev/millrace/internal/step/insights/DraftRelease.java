package dev.millrace.internal.step.insights;

import dev.millrace.internal.base.files.ArrayWriter;
import dev.millrace.internal.exec.ArrayFile;
import dev.millrace.internal.exec.Task;
import dev.millrace.internal.exec.TaskContext;
import dev.millrace.kernels.privacy.SubjectPopulation;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;

/** Writes the {@link ReleaseFile} that the ledger will keep if these insights are published. */
record DraftRelease(SubjectValues values, List<ApplyPrivacyRules.Result> decided, ReleaseFile.Header header)
        implements Task<ArrayFile> {
    @Override
    public ArrayFile run(TaskContext context) {
        SubjectPopulation population = values.dictionary().population(context);
        List<ReleaseFile.Question> byBundle = values.bundles().stream()
                .flatMap(List::stream)
                .map(header.questions()::get)
                .toList();
        return ArrayFile.write(context, arrays -> {
            ReleaseFile.writeStart(
                    arrays,
                    new ReleaseFile.Header(header.version(), header.levels(), byBundle),
                    values.dictionary().hashes());
            for (int bundle = 0; bundle < values.bundles().size(); bundle++) {
                double[][] reals = values.reals(List.of(bundle));
                for (int place = 0; place < reals.length; place++) {
                    write(
                            arrays,
                            reals[place],
                            PublishedCells.of(
                                    decided, values.bundles().get(bundle).get(place), values.levels()),
                            population);
                }
            }
        });
    }

    private static void write(ArrayWriter arrays, double[] reals, PublishedCells cells, SubjectPopulation population)
            throws IOException {
        long[] levels = new long[reals.length];
        boolean[] isPublished = new boolean[reals.length];
        for (int level = 0; level < population.levels(); level++) {
            if (IntStream.of(cells.counts()[level]).anyMatch(count -> count > 0)) {
                markPublished(reals, cells, population, level, isPublished, levels);
            }
        }
        arrays.doubles(onlyPublished(reals, isPublished));
        arrays.longs(levels);
    }

    private static void markPublished(
            double[] reals,
            PublishedCells cells,
            SubjectPopulation population,
            int level,
            boolean[] isPublished,
            long[] levels) {
        long bit = level < Long.SIZE ? 1L << level : 0;
        for (int subject = 0; subject < reals.length; subject++) {
            if (cells.isPublished(population, level, subject) && !Double.isNaN(reals[subject])) {
                isPublished[subject] = true;
                levels[subject] |= bit;
            }
        }
    }

    private static double[] onlyPublished(double[] reals, boolean[] isPublished) {
        for (int subject = 0; subject < reals.length; subject++) {
            reals[subject] = isPublished[subject] ? reals[subject] : Double.NaN;
        }
        return reals;
    }

    @Override
    public long weight() {
        return (long) values.subjects() * header.questions().size();
    }
}
