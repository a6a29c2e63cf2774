package dev.millrace.internal.step.insights;

import static java.util.stream.Collectors.joining;

import dev.millrace.internal.aggregate.Fold;
import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.exec.TaskContext;
import dev.millrace.internal.exec.WrittenFile;
import dev.millrace.internal.plan.Blocks;
import dev.millrace.internal.plan.time.TimeExtent;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.Query;
import dev.millrace.internal.sql.SqlType;
import dev.millrace.internal.udf.code.UserAggregate;
import dev.millrace.kernels.aggregate.AggregateStates;
import dev.millrace.kernels.aggregate.MergeableAggregate;
import dev.millrace.kernels.window.KeyTimeOrder;
import dev.millrace.kernels.window.NullCompaction;
import dev.millrace.kernels.window.RowRanges;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The rows of one range of subjects, in order, for the folds that need more than a state for each item. */
final class HeldRows {
    /** Bytes that sort as the rows of one time do. */
    static final Column TIE = new Column("tie", new SqlType("BLOB"));

    private final QuestionProgram questionnaire;
    private final QuestionSets kinds = new QuestionSets();
    private final BucketedRows rows;
    private final int timeColumn;
    private final RowRanges ofSubjects;
    private final IntFunction<String> describe;

    /** @param describe gives words for a message about one of the range's subjects */
    HeldRows(
            TaskContext context,
            QuestionProgram questionnaire,
            List<WrittenFile> blocks,
            int firstSubject,
            int subjects,
            IntFunction<String> describe) {
        this.questionnaire = questionnaire;
        this.describe = describe;
        this.rows = new BucketedRows(questionnaire, kinds, null, null, questionnaire.folds(true), 0);
        this.timeColumn = rows.add(TimeExtent.TIME);
        Query own = Query.unionAll(Lists.map(
                        blocks,
                        block -> Blocks.scan(block, columns(questionnaire)).query()))
                .where(BucketedRows.ID.sql() + " BETWEEN " + firstSubject + " AND " + (firstSubject + subjects - 1));
        // DuckDB drops the order of a subquery unless something, here the offset, depends on it.
        rows.pull(
                context,
                Query.of(
                        "{} ORDER BY {} OFFSET 0",
                        own.select(rows.encoded()),
                        Column.list(List.of(BucketedRows.ID, TimeExtent.TIME, TIE))));
        long[] items = rows.items(0);
        int[] keys = IntStream.range(0, rows.size(0))
                .map(row -> Item.subject(items[row]) - firstSubject)
                .toArray();
        this.ofSubjects = KeyTimeOrder.of(keys.length, subjects, keys, new long[keys.length], null)
                .ranges();
    }

    static WrittenFile write(TaskContext context, QuestionProgram questionnaire, Query rows) {
        List<Column> columns = columns(questionnaire);
        String wanted = questionnaire.questions().stream()
                .filter(question -> questionnaire.formulas().get(question.formula()).folds().stream()
                        .anyMatch(questionnaire::holdsRows))
                .map(question -> Stream.concat(
                                Stream.of("true"),
                                question.conditions().stream()
                                        .map(i -> columns.get(1 + i).sql()))
                        .collect(joining(" AND ")))
                .distinct()
                .collect(joining(" OR "));
        Query kept = rows.where(BucketedRows.ID.sql() + " >= 0 AND (" + wanted + ")");
        return context.write(Blocks.stored(kept, columns).orderBy("c0"), Blocks.format(columns.size()));
    }

    private static List<Column> columns(QuestionProgram questionnaire) {
        return Stream.of(
                        List.of(BucketedRows.ID),
                        questionnaire.conditionColumns(),
                        Lists.map(questionnaire.inputsOf(questionnaire.folds(true)), questionnaire::input),
                        List.of(TimeExtent.TIME, TIE))
                .flatMap(List::stream)
                .toList();
    }

    /** The result of a fold for each subject, over its rows that match a question. */
    AggregateStates results(int number, int question) {
        Fold fold = questionnaire.folds().get(number);
        BitSet skipped = rows.skipped(0, fold);
        long[] items = rows.items(0);
        for (int row = 0; row < rows.size(0); row++) {
            if (!kinds.questions().get(Item.kind(items[row])).get(question)) {
                skipped.set(row);
            }
        }
        NullCompaction compaction = new NullCompaction(skipped);
        RowRanges ranges = compaction.compact(ofSubjects);
        long[][] values = Stream.concat(Stream.of(rows.values(0, fold)), Stream.of(rows.column(0, timeColumn)))
                .map(compaction::compact)
                .toArray(long[][]::new);
        if (fold.kernel().holdsWindow()) {
            return fold.slideRetracting(values, ranges, null);
        }
        MergeableAggregate aggregate = questionnaire.aggregate(number);
        try {
            return finished(aggregate, values, ranges);
        } catch (UserAggregate.Fault any) {
            for (int subject = 0; subject < ranges.size(); subject++) {
                try {
                    finished(aggregate, values, new RowRanges(new int[] {ranges.start(subject)}, new int[] {
                        ranges.end(subject)
                    }));
                } catch (UserAggregate.Fault own) {
                    throw own.asFailure(describe.apply(subject));
                }
            }
            throw any.asFailure("");
        }
    }

    private static AggregateStates finished(MergeableAggregate aggregate, long[][] values, RowRanges ranges) {
        return new AggregateStates(ranges.lengths(), aggregate.slide(values, ranges)).finish(aggregate);
    }
}
