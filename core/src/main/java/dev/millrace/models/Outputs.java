package dev.millrace.models;

import dev.millrace.duck.ArrayColumn;
import dev.millrace.plan.Blocks;
import dev.millrace.plan.Part;
import dev.millrace.plan.Planning;
import dev.millrace.plan.Shape;
import dev.millrace.plan.Table;
import dev.millrace.sql.Column;
import dev.millrace.sql.Query;
import dev.millrace.task.Workbench;
import dev.millrace.task.Written;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The columns that a task makes, on their way to a block. */
final class Outputs {
    private final int rows;
    private final List<ArrayColumn> arrays = new ArrayList<>();

    Outputs(int rows) {
        this.rows = rows;
    }

    Outputs integers(Column column, long[] values) {
        arrays.add(ArrayColumn.of(column, values));
        return this;
    }

    /** A value that is not finite is null. */
    Outputs reals(Column column, double[] values) {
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

    Outputs texts(Column column, List<@Nullable String> values) {
        BitSet nulls = new BitSet();
        IntStream.range(0, rows).filter(row -> values.get(row) == null).forEach(nulls::set);
        arrays.add(new ArrayColumn(column, List.of(), values, nulls));
        return this;
    }

    /** Writes the {@code columns} of the query that {@code complete} makes of these rows. */
    Written write(Workbench bench, List<Column> columns, UnaryOperator<Query> complete) {
        return bench.offer(
                IntStream.range(0, rows).toArray(),
                arrays,
                made -> bench.write(Blocks.stored(complete.apply(made), columns), Blocks.format(columns.size())));
    }

    /** The table that such blocks make up. Models are far larger than most rows, so no part joins two blocks. */
    static Table table(Planning planning, Shape shape, List<Written> blocks) {
        List<Part> parts = blocks.stream()
                .flatMap(block -> Blocks.parts(block, shape.columns(), planning.blockRows()).stream())
                .toList();
        return new Table(shape, parts, Table.Layout.FIXED);
    }
}
