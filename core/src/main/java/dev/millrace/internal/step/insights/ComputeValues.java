package dev.millrace.internal.step.insights;

import static java.util.Objects.requireNonNull;

import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.base.files.ArrayWriter;
import dev.millrace.internal.exec.ArrayFile;
import dev.millrace.internal.exec.Task;
import dev.millrace.internal.exec.TaskContext;
import dev.millrace.internal.exec.WrittenFile;
import dev.millrace.internal.sql.Query;
import dev.millrace.kernels.aggregate.AggregateStates;
import dev.millrace.kernels.privacy.CellItems;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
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
        QuestionProgram questionnaire,
        List<List<Integer>> bundles,
        SubjectDictionary roster,
        SubjectRanges ranges,
        SubjectRanges.Shard shard,
        List<ArrayFile> blocks,
        List<WrittenFile> held)
        implements Task<ArrayFile> {

    @Override
    public ArrayFile run(TaskContext context) {
        QuestionSets kinds = new QuestionSets();
        List<QuestionBundle> all = Lists.map(bundles, questions -> new QuestionBundle(questions, kinds));
        List<QuestionBundle> formulas = IntStream.range(
                        0, questionnaire.formulas().size())
                .mapToObj(
                        formula -> IntStream.range(0, questionnaire.questions().size())
                                .filter(question ->
                                        questionnaire.questions().get(question).formula() == formula)
                                .boxed()
                                .toList())
                .map(questions -> new QuestionBundle(questions, kinds))
                .toList();
        return ArrayFile.write(context, arrays -> {
            for (int range = shard.first(); range < shard.end(); range++) {
                new Range(context, range, kinds).write(formulas, all, arrays);
            }
        });
    }

    private final class Range {
        private final TaskContext context;
        private final int first;
        private final int size;
        private final ItemStates items;
        private final @Nullable HeldRows rows;

        Range(TaskContext context, int range, QuestionSets kinds) {
            this.context = context;
            this.first = ranges.start(range);
            this.size = ranges.size(range);
            List<ItemStates> ofBlocks = Lists.map(
                    blocks, block -> block.read(range, arrays -> ItemStates.read(arrays, questionnaire, kinds, first)));
            this.items = ItemStates.merge(
                    questionnaire,
                    ofBlocks,
                    new ItemNumbers(ranges, range, kinds.questions().size()));
            this.rows = held.isEmpty() ? null : new HeldRows(context, questionnaire, held, first, size, this::describe);
        }

        /** @param formulas the questions of each, which go through DuckDB together */
        void write(List<QuestionBundle> formulas, List<QuestionBundle> all, ArrayWriter arrays) throws IOException {
            FormulaValues[] values = new FormulaValues[questionnaire.questions().size()];
            Map<Integer, double[]> amounts = new HashMap<>();
            for (int formula = 0; formula < formulas.size(); formula++) {
                evaluate(questionnaire.formulas().get(formula), formulas.get(formula), values, amounts);
            }
            for (QuestionBundle bundle : all) {
                FormulaValues own = FormulaValues.concat(Lists.map(bundle.questions(), question -> values[question]));
                arrays.startSection();
                own.write(arrays);
                arrays.startSection();
                bundle.writeItems(
                        arrays,
                        items.items(),
                        Lists.map(
                                questionnaire.measures(bundle.questions()),
                                measure -> requireNonNull(amounts.get(measure))),
                        first,
                        own.reals());
            }
        }

        /** Finds the values of a formula's questions, and the amounts of the items in its measure. */
        private void evaluate(
                QuestionProgram.Formula formula,
                QuestionBundle bundle,
                FormulaValues[] values,
                Map<Integer, double[]> amounts) {
            List<Integer> questions = bundle.questions();
            QuestionBundle.Spread spread = bundle.spread(items.items(), first, size);
            int cells = size * questions.size();
            int[] filled = spread.filledCells(cells);
            FormulaValues all = FormulaValues.of(
                    context, questionnaire, formula, fold -> results(fold, questions, spread), filled, cells);
            for (int place = 0; place < questions.size(); place++) {
                int start = place * size;
                FormulaValues own = all.slice(start, start + size);
                if (questionnaire.questions().get(questions.get(place)).zeros()) {
                    IntStream.range(0, size)
                            .filter(subject -> Arrays.binarySearch(filled, start + subject) < 0)
                            .forEach(own::setZero);
                }
                values[questions.get(place)] = own;
            }
            amounts.computeIfAbsent(
                    questionnaire.measure(questions.get(0)),
                    measure -> measure == CellItems.ROWS
                            ? LongStream.of(items.rows()).asDoubleStream().toArray()
                            : FormulaValues.of(
                                            context,
                                            questionnaire,
                                            formula,
                                            items::of,
                                            spread.counted(),
                                            items.rows().length)
                                    .reals());
        }

        private AggregateStates results(int fold, List<Integer> questions, QuestionBundle.Spread spread) {
            boolean holdsRows = questionnaire.holdsRows(fold);
            AggregateStates results = new AggregateStates(
                    size * questions.size(),
                    holdsRows ? 1 : questionnaire.aggregate(fold).width());
            if (!holdsRows) {
                results.absorb(
                        questionnaire.aggregate(fold),
                        items.of(fold),
                        spread.sources(),
                        spread.cells(),
                        spread.cells().length);
            }
            for (int place = 0; holdsRows && place < questions.size(); place++) {
                results.put(
                        IntStream.range(place * size, (place + 1) * size).toArray(),
                        requireNonNull(rows).results(fold, questions.get(place)));
            }
            return results;
        }

        private String describe(int subject) {
            Query name = roster.rows()
                    .where(SubjectDictionary.ID + " = " + (first + subject))
                    .select(SubjectDictionary.SUBJECT + "::VARCHAR");
            return " for the subject '" + context.rows(name).get(0).text(0) + "'";
        }
    }

    @Override
    public long weight() {
        return blocks.stream()
                .mapToLong(block -> block.sections().get(Math.min(shard.end(), ranges.count() - 1))
                        - block.sections().get(shard.first()))
                .sum();
    }
}
