package dev.millrace.insights;

import dev.millrace.sql.Query;
import dev.millrace.task.ArrayFile;
import dev.millrace.task.Task;
import dev.millrace.task.Workbench;
import dev.millrace.task.Written;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The one scan: reduces some rows to items, whatever the number of questions.
 *
 * @param rows with the number of their subject, the columns of {@link Survey#items}, and if they are held, those that order them
 * @param directory present if the rows have integer subjects in place of their numbers
 */
record ScanRows(
        Questionnaire questionnaire, Query rows, @Nullable Roster directory, SubjectRanges ranges, long weight)
        implements Task<ScanRows.Result> {
    /**
     * @param items a section for each range of subjects
     * @param held the rows themselves, by subject, if some fold needs them
     * @param overlaps for each question, the first that it is linked to by shared rows
     * @param strangers the rows whose subject has no profile
     */
    record Result(ArrayFile items, @Nullable Written held, List<Integer> overlaps, long strangers)
            implements Serializable {}

    @Override
    public Result run(Workbench bench) {
        boolean holdsRows = !questionnaire.folds(true).isEmpty();
        Query source = holdsRows ? bench.keep(rows) : rows;
        Kinds kinds = new Kinds();
        Rows pulled = new Rows(
                questionnaire,
                kinds,
                ranges,
                directory == null ? null : directory.directory(bench),
                questionnaire.folds(false),
                weight);
        pulled.pull(bench, source.select(pulled.encoded()));
        ArrayFile items = ArrayFile.write(bench, arrays -> {
            for (int range = 0; range < ranges.count(); range++) {
                arrays.startSection();
                ItemStates.of(
                                questionnaire,
                                pulled,
                                range,
                                new ItemNumbers(ranges, range, kinds.questions().size()))
                        .write(arrays, kinds, ranges.start(range));
            }
        });
        Overlaps overlaps = new Overlaps(questionnaire);
        kinds.questions().forEach(overlaps::link);
        return new Result(
                items,
                holdsRows ? HeldRows.write(bench, questionnaire, source) : null,
                overlaps.firsts(),
                pulled.strangers());
    }

    @Override
    public Class<Result> resultType() {
        return Result.class;
    }

    @Override
    public long heapBytes() {
        return weight * Long.BYTES * (2 + 2L * questionnaire.inputs().size());
    }
}
