package dev.millrace.insights;

import static java.util.Objects.requireNonNull;

import dev.millrace.files.ArrayWriter;
import dev.millrace.kernels.aggregate.States;
import dev.millrace.sql.Query;
import dev.millrace.task.ArrayFile;
import dev.millrace.task.Task;
import dev.millrace.task.Workbench;
import dev.millrace.task.Written;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Merges the items of some subjects from every block, and gives each subject its value for every question.
 *
 * <p>For each range, and within it each bundle, the file has a section of values and then one of items. The values are
 * those of the bundle's first question for every subject, then its second, and so on.
 *
 * @param held the blocks of {@link HeldRows}, if any are needed
 */
record ComputeValues(
        Questionnaire questionnaire,
        List<List<Integer>> bundles,
        Roster roster,
        SubjectRanges ranges,
        SubjectRanges.Shard shard,
        List<ArrayFile> blocks,
        List<Written> held)
        implements Task<ArrayFile> {

    @Override
    public ArrayFile run(Workbench bench) {
        Kinds kinds = new Kinds();
        List<Bundle> all =
                bundles.stream().map(questions -> new Bundle(questions, kinds)).toList();
        return ArrayFile.write(bench, arrays -> {
            for (int range = shard.first(); range < shard.end(); range++) {
                Range subjects = new Range(bench, range, kinds);
                for (Bundle bundle : all) {
                    subjects.write(bundle, arrays);
                }
            }
        });
    }

    private final class Range {
        private final Workbench bench;
        private final int first;
        private final int size;
        private final ItemStates items;
        private final @Nullable HeldRows rows;

        Range(Workbench bench, int range, Kinds kinds) {
            this.bench = bench;
            this.first = ranges.start(range);
            this.size = ranges.size(range);
            this.items = ItemStates.merge(
                    questionnaire,
                    blocks.stream()
                            .map(block ->
                                    block.read(range, arrays -> ItemStates.read(arrays, questionnaire, kinds, first)))
                            .toList());
            this.rows = held.isEmpty() ? null : new HeldRows(bench, questionnaire, held, first, size, this::describe);
        }

        void write(Bundle bundle, ArrayWriter arrays) throws IOException {
            Questionnaire.Formula formula = questionnaire
                    .formulas()
                    .get(questionnaire
                            .questions()
                            .get(bundle.questions().get(0))
                            .formula());
            Bundle.Spread spread = bundle.spread(items.items(), first, size);
            int cells = size * bundle.questions().size();
            Figures values = Figures.of(
                    bench,
                    questionnaire,
                    formula,
                    fold -> results(fold, bundle, spread),
                    spread.filledCells(cells),
                    cells);
            arrays.startSection();
            values.write(arrays);

            double[] amounts = formula.additive()
                    ? amounts(formula, spread.items())
                    : IntStream.of(spread.items())
                            .mapToDouble(item -> (double) items.rows()[item])
                            .toArray();
            arrays.startSection();
            bundle.writeItems(arrays, items.items(), spread.items(), amounts, first, values.reals());
        }

        /** The value of a formula for each of some items alone. */
        private double[] amounts(Questionnaire.Formula formula, int[] some) {
            return Figures.of(
                            bench,
                            questionnaire,
                            formula,
                            fold -> items.of(fold).select(some),
                            IntStream.range(0, some.length).toArray(),
                            some.length)
                    .reals();
        }

        private States results(int fold, Bundle bundle, Bundle.Spread spread) {
            boolean holdsRows = questionnaire.folds().get(fold).holdsRows();
            States results = new States(
                    size * bundle.questions().size(),
                    holdsRows ? 1 : questionnaire.aggregate(fold).width());
            if (!holdsRows) {
                results.absorb(
                        questionnaire.aggregate(fold),
                        items.of(fold),
                        spread.sources().items,
                        spread.cells().items,
                        spread.cells().size);
            }
            for (int place = 0; holdsRows && place < bundle.questions().size(); place++) {
                results.put(
                        IntStream.range(place * size, (place + 1) * size).toArray(),
                        requireNonNull(rows).results(fold, bundle.questions().get(place)));
            }
            return results;
        }

        private String describe(int subject) {
            Query name =
                    roster.rows().where(Roster.ID + " = " + (first + subject)).select(Roster.SUBJECT + "::VARCHAR");
            return " for the subject '" + bench.rows(name).get(0).text(0) + "'";
        }
    }

    @Override
    public Class<ArrayFile> resultType() {
        return ArrayFile.class;
    }

    @Override
    public long weight() {
        return blocks.stream()
                .mapToLong(block -> block.sections().get(Math.min(shard.end(), ranges.count() - 1))
                        - block.sections().get(shard.first()))
                .sum();
    }
}
