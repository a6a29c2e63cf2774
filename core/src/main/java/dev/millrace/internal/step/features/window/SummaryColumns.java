package dev.millrace.internal.step.features.window;

import dev.millrace.internal.aggregate.KernelEncoding;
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

    static List<Column> columns(WindowProgram program) {
        List<Column> columns = new ArrayList<>(program.keyColumns());
        columns.add(TimeExtent.TIME);
        IntStream.range(0, program.folds().size()).forEach(fold -> columns.addAll(state(program, fold)));
        return columns;
    }

    /** The count and the words of a state. A code means nothing outside its task, so its value stands in its place. */
    static List<Column> state(WindowProgram program, int fold) {
        WindowProgram.Fold spec = program.folds().get(fold);
        List<Column> columns = new ArrayList<>(List.of(new Column("n" + fold, SqlType.BIGINT)));
        for (int word = 0; word < program.width(spec); word++) {
            columns.add(new Column(
                    "s" + fold + "_" + word,
                    word == 0 && isCoded(program, fold) ? program.typeOf(spec) : SqlType.BIGINT));
        }
        return columns;
    }

    static boolean isCoded(WindowProgram program, int fold) {
        WindowProgram.Fold spec = program.folds().get(fold);
        return !spec.operation().counts()
                && program.encoding(spec.input()).isCoded();
    }

    /** The columns of one fold's state. */
    static int width(WindowProgram program, int fold) {
        return 1 + program.width(program.folds().get(fold));
    }
}
