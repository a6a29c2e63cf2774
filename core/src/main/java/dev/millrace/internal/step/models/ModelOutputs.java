package dev.millrace.internal.step.models;

import dev.millrace.internal.duckdb.ArrayColumn;
import dev.millrace.internal.exec.TaskContext;
import dev.millrace.internal.exec.WrittenFile;
import dev.millrace.internal.plan.Blocks;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.Query;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The columns that a task makes, on their way to a block. */
final class ModelOutputs {
    private final int rows;
    private final List<ArrayColumn> arrays = new ArrayList<>();

    ModelOutputs(int rows) {
        this.rows = rows;
    }

    ModelOutputs integers(Column column, long[] values) {
        arrays.add(ArrayColumn.of(column, values));
        return this;
    }

    /** A value that is not finite is null. */
    ModelOutputs reals(Column column, double[] values) {
        long[] words = new long[rows];
        BitSet nulls = new BitSet();
        for (int row = 0; row < rows; row++) {
            words[row] = Double.doubleToRawLongBits(values[row]);
            if (!Double.isFinite(values[row])) {
                nulls.set(row);
            }
        }
        arrays.add(new ArrayColumn(column, List.of(words), List.of(), nulls));
        return this;
    }

    ModelOutputs texts(Column column, List<@Nullable String> values) {
        arrays.add(ArrayColumn.ofTexts(column, values));
        return this;
    }

    /** Writes the {@code columns} of the query that {@code complete} makes of these rows. */
    WrittenFile write(TaskContext context, List<Column> columns, UnaryOperator<Query> complete) {
        return Blocks.write(context, arrays, rows, columns, complete);
    }
}
