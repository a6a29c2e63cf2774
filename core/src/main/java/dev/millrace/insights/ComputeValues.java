package dev.millrace.insights;

import static java.util.Objects.requireNonNull;

import dev.millrace.files.ArrayWriter;
import dev.millrace.kernels.aggregate.States;
import dev.millrace.kernels.collect.Ints;
import dev.millrace.sql.Query;
import dev.millrace.task.ArrayFile;
import dev.millrace.task.Task;
import dev.millrace.task.Workbench;
import dev.millrace.task.Written;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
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
                new Range(bench, range, kinds).write(all, arrays);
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
            List<ItemStates> ofBlocks = blocks.stream()
                    .map(block -> block.read(range, arrays -> ItemStates.read(arrays, questionnaire, kinds, first)))
                    .toList();
            this.items = ItemStates.merge(
                    questionnaire,
                    ofBlocks,
                    new ItemNumbers(ranges, range, kinds.questions().size()));
            this.rows = held.isEmpty() ? null : new HeldRows(bench, questionnaire, held, first, size, this::describe);
        }

        void write(List<Bundle> all, ArrayWriter arrays) throws IOException {
            // The bundles of one formula are neighbours, and go through DuckDB together.
            for (int start = 0, end; start < all.size(); start = end) {
                int formula = formulaOf(all.get(start));
                end = start
                        + (int) all.stream()
                                .filter(bundle -> formulaOf(bundle) == formula)
                                .count();
                write(questionnaire.formulas().get(formula), all.subList(start, end), arrays);
            }
        }

        private void write(Questionnaire.Formula formula, List<Bundle> some, ArrayWriter arrays) throws IOException {
            List<Integer> questions =
                    some.stream().flatMap(bundle -> bundle.questions().stream()).toList();
            Bundle.Spread spread = new Bundle.Spread(new Ints(), new Ints());
            List<int[]> counted = new ArrayList<>();
            int cells = 0;
            for (Bundle bundle : some) {
                counted.add(bundle.spread(items.items(), first - cells, size, spread));
                cells += size * bundle.questions().size();
            }
            Figures values = Figures.of(
                    bench,
                    questionnaire,
                    formula,
                    fold -> results(fold, questions, spread),
                    spread.filledCells(cells),
                    cells);
            double[] amounts = formula.additive()
                    ? Figures.of(
                                    bench,
                                    questionnaire,
                                    formula,
                                    items::of,
                                    counted.stream().flatMapToInt(IntStream::of).toArray(),
                                    items.rows().length)
                            .reals()
                    : LongStream.of(items.rows()).asDoubleStream().toArray();
            for (int i = 0, start = 0; i < some.size(); i++) {
                Figures own = values.slice(
                        start, start + size * some.get(i).questions().size());
                start += own.reals().length;
                arrays.startSection();
                own.write(arrays);
                arrays.startSection();
                some.get(i).writeItems(arrays, items.items(), counted.get(i), amounts, first, own.reals());
            }
        }

        private int formulaOf(Bundle bundle) {
            return questionnaire.questions().get(bundle.questions().get(0)).formula();
        }

        private States results(int fold, List<Integer> questions, Bundle.Spread spread) {
            boolean holdsRows = questionnaire.folds().get(fold).holdsRows();
            States results = new States(
                    size * questions.size(),
                    holdsRows ? 1 : questionnaire.aggregate(fold).width());
            if (!holdsRows) {
                results.absorb(
                        questionnaire.aggregate(fold),
                        items.of(fold),
                        spread.sources().items,
                        spread.cells().items,
                        spread.cells().size);
            }
            for (int place = 0; holdsRows && place < questions.size(); place++) {
                results.put(
                        IntStream.range(place * size, (place + 1) * size).toArray(),
                        requireNonNull(rows).results(fold, questions.get(place)));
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
