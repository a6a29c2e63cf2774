package dev.millrace.internal.step.map;

import dev.millrace.error.MillraceException;
import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.plan.LiveRows;
import dev.millrace.internal.plan.Schema;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.ExpressionProbe;
import dev.millrace.internal.sql.Sql;
import dev.millrace.internal.udf.DeclaredColumns;
import dev.millrace.internal.udf.RowCursor;
import dev.millrace.internal.vector.Batch;
import dev.millrace.internal.vector.ColumnVector;
import dev.millrace.internal.vector.VectorCodec;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A map over rows in memory.
 *
 * @param passed the physical columns of its input
 */
record LiveMap(MapInstance instance, List<Column> passed, boolean rejects) {
    static LiveRows of(MapStep.Bound step, LiveRows input) {
        DeclaredColumns declared = step.declared();
        Schema schema = step.schema();
        List<Column> passed = Lists.filter(
                schema.physicalColumns(), column -> !declared.writes().contains(column));
        List<Column> reads = Lists.indexed(
                declared.reads().size(),
                i -> new Column(
                        Sql.RESERVED + "read_" + i,
                        VectorCodec.of(declared.reads().get(i).type()).storageType()));
        List<String> items = Lists.concat(List.of("*"), Lists.zip(reads, declared.readSql(input.times()), Column::as));
        LiveMap map = new LiveMap(
                MapInstance.of(step.map(), declared), passed, step.rejects().isPresent());
        return input.map(
                        rows -> declared.withOverflowProbes(rows, schema.order().origin(), input.times())
                                .select(items))
                .through(Lists.concat(passed, reads), Lists.concat(passed, declared.writes()), map::apply)
                .map(rows -> rows.select(Column.list(schema.physicalColumns())));
    }

    /** Replaces what the map reads with what it writes, and leaves out the rows that it rejects. */
    private Batch apply(Batch rows) {
        RowCursor cursor = instance.cursor();
        try {
            for (int i = 0; i < cursor.inputs().size(); i++) {
                ColumnVector read = cursor.inputs().get(i);
                read.reserve(rows.size());
                for (int row = 0; row < rows.size(); row++) {
                    read.copy(row, rows.vectors().get(passed.size() + i), row);
                }
            }
            instance.map().call(() -> instance.mapAll(rows.size(), rejects), why -> failure(rows, why));
            int writes = cursor.outputs().size() - 1;
            int[] kept = IntStream.range(0, rows.size())
                    .filter(cursor.outputs().get(writes)::isNull)
                    .toArray();
            List<ColumnVector> all = Lists.concat(
                    rows.vectors().subList(0, passed.size()), cursor.outputs().subList(0, writes));
            return new Batch(all, rows.size()).gather(kept);
        } finally {
            cursor.release();
        }
    }

    private MillraceException failure(Batch rows, String why) {
        RowCursor cursor = instance.cursor();
        int file = passed.indexOf(ExpressionProbe.FILE);
        String origin = file < 0 || rows.vectors().get(file).isNull(cursor.row())
                ? "a row"
                : rows.vectors().get(file).getText(cursor.row()) + ", row "
                        + (rows.vectors()
                                        .get(passed.indexOf(ExpressionProbe.ROW))
                                        .getLong(cursor.row())
                                + 1);
        return MapInstance.failure(instance.map(), origin + DeclaredColumns.describeValues(cursor), why, rejects);
    }
}
