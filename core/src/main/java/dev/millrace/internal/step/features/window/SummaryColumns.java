package dev.millrace.internal.step.features.window;

import dev.millrace.internal.aggregate.Fold;
import dev.millrace.internal.plan.time.TimeExtent;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The columns of a summary: for each key, the state of every fold over one stretch of time. The time of its rows is the
 * start of that stretch, so a window that holds the stretch holds them.
 */
final class SummaryColumns {
    private SummaryColumns() {}

    static List<Column> columns(FeaturePlan program) {
        List<Column> columns = new ArrayList<>(program.keyColumns());
        columns.add(TimeExtent.TIME);
        IntStream.range(0, program.folds().size()).forEach(fold -> columns.addAll(state(program, fold)));
        return columns;
    }

    /** The count and the words of a state. A code means nothing outside its task, so its value stands in its place. */
    static List<Column> state(FeaturePlan program, int fold) {
        Fold spec = program.folds().get(fold);
        List<Column> columns = new ArrayList<>(List.of(new Column("n" + fold, SqlType.BIGINT)));
        for (int word = 0; word < spec.width(); word++) {
            columns.add(new Column(
                    "s" + fold + "_" + word,
                    word == 0 && spec.resultEncoding().isCoded() ? spec.encoding().value() : SqlType.BIGINT));
        }
        return columns;
    }

    /** The columns of one fold's state. */
    static int width(FeaturePlan program, int fold) {
        return 1 + program.folds().get(fold).width();
    }
}
