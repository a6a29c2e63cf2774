package dev.millrace.insights;

import dev.millrace.kernels.privacy.Population;
import dev.millrace.task.ArrayFile;
import dev.millrace.task.Task;
import dev.millrace.task.Workbench;
import java.util.List;

/**
 * Writes the {@link Release} that the ledger will keep if these insights are published.
 *
 * @param benchmarks for each bundle
 */
record DraftRelease(Roster roster, Values values, List<ArrayFile> benchmarks, Release.Header header)
        implements Task<ArrayFile> {
    @Override
    public ArrayFile run(Workbench bench) {
        Population population = roster.population(bench);
        List<Release.Question> byBundle = values.bundles().stream()
                .flatMap(List::stream)
                .map(header.questions()::get)
                .toList();
        return ArrayFile.write(bench, arrays -> {
            Release.writeStart(
                    arrays, new Release.Header(header.version(), header.levels(), byBundle), roster.identities());
            for (int bundle = 0; bundle < benchmarks.size(); bundle++) {
                double[][] reals = values.reals(bundle);
                for (int place = 0; place < reals.length; place++) {
                    Benchmarks cells =
                            benchmarks.get(bundle).read(place, reader -> Benchmarks.read(reader, roster.levels()));
                    arrays.doubles(onlyPublished(reals[place], cells, population));
                }
            }
        });
    }

    private static double[] onlyPublished(double[] reals, Benchmarks cells, Population population) {
        for (int subject = 0; subject < reals.length; subject++) {
            reals[subject] = cells.levelOf(population, subject) < 0 ? Double.NaN : reals[subject];
        }
        return reals;
    }

    @Override
    public Class<ArrayFile> resultType() {
        return ArrayFile.class;
    }

    @Override
    public long weight() {
        return (long) roster.subjects() * header.questions().size();
    }
}
