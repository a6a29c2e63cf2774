package dev.millrace.insights;

import dev.millrace.kernels.privacy.Changes;
import dev.millrace.kernels.privacy.Disclosure;
import dev.millrace.kernels.privacy.Population;
import dev.millrace.kernels.privacy.Rule;
import dev.millrace.kernels.privacy.Safety;
import dev.millrace.sql.DataFile;
import dev.millrace.task.ArrayFile;
import dev.millrace.task.Task;
import dev.millrace.task.Workbench;
import java.io.Serializable;
import java.util.EnumSet;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Applies the privacy rules to one bundle of questions. Only what they publish is in its file.
 *
 * @param now what this release will say of itself
 * @param earlier the releases in the ledger
 */
record DecideCells(
        Roster roster,
        Values values,
        int bundle,
        boolean additive,
        Safety safety,
        Release.Header now,
        List<DataFile> earlier)
        implements Task<DecideCells.Result> {

    /**
     * @param benchmarks a section of {@link Benchmarks} for each question
     * @param valued the pairs of a subject and a question that have a value
     * @param answered those of them that have a published cell
     * @param withheld the cells, for each {@link Rule} in order
     */
    record Result(ArrayFile benchmarks, long valued, long answered, long published, List<Long> withheld)
            implements Serializable {}

    @Override
    public Result run(Workbench bench) {
        Population population = roster.population(bench);
        List<Integer> questions = values.bundles().get(bundle);
        double[][] reals = values.reals(bundle);
        Changes changes = new Changes(population, safety, questions.size());
        for (DataFile release : earlier) {
            Release.read(
                    release,
                    now,
                    roster.identities(),
                    questions,
                    (place, then, released) -> changes.compare(place, reals[place], then, released));
        }
        Disclosure disclosure = new Disclosure(
                population,
                reals,
                values.items(bundle, population),
                additive,
                changes,
                safety,
                EnumSet.allOf(Rule.class));
        ArrayFile benchmarks = ArrayFile.write(bench, arrays -> {
            for (int place = 0; place < questions.size(); place++) {
                arrays.startSection();
                Benchmarks.write(arrays, disclosure.cells(place), population.levels());
            }
        });
        return new Result(
                benchmarks,
                IntStream.range(0, reals.length)
                        .mapToLong(place -> disclosure.cells(place).valued())
                        .sum(),
                IntStream.range(0, reals.length)
                        .mapToLong(place -> disclosure.cells(place).answered())
                        .sum(),
                disclosure.published(),
                Stream.of(Rule.values()).map(disclosure::withheld).toList());
    }

    @Override
    public Class<Result> resultType() {
        return Result.class;
    }

    @Override
    public long weight() {
        return values.itemBytes(bundle);
    }

    @Override
    public long heapBytes() {
        return 6 * values.itemBytes(bundle)
                + (long) Double.BYTES
                        * roster.subjects()
                        * values.bundles().get(bundle).size();
    }
}
