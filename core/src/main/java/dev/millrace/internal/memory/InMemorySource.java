package dev.millrace.internal.memory;

import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.base.error.SourceText;
import dev.millrace.internal.exec.Task;
import dev.millrace.internal.exec.TaskContext;
import dev.millrace.internal.exec.WrittenFile;
import dev.millrace.internal.plan.Blocks;
import dev.millrace.internal.plan.Part;
import dev.millrace.internal.plan.PlannedTable;
import dev.millrace.internal.plan.PlanningContext;
import dev.millrace.internal.plan.RowOrder;
import dev.millrace.internal.plan.Schema;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.ExpressionProbe;
import dev.millrace.internal.sql.Sql;
import dev.millrace.internal.vector.Batch;
import java.io.Serializable;
import java.util.List;
import java.util.UUID;
import java.util.function.UnaryOperator;

/** Rows in memory as the source of a table. They are written to a block once, where every engine can read them. */
public final class InMemorySource implements Serializable {
    /** Identifies the rows in a task key, which is enough since they never change. */
    @SuppressWarnings("unused")
    private final String identity = UUID.randomUUID().toString();

    private final transient List<JavaColumnView> columns;

    /** @param columns at least one, of equal sizes */
    public InMemorySource(List<JavaColumnView> columns) {
        this.columns = columns;
    }

    private record StoreRows(InMemorySource rows, long weight) implements Task<WrittenFile> {
        @Override
        public WrittenFile run(TaskContext context) {
            return rows.write(context);
        }

        @Override
        public boolean staysWithCoordinator() {
            return true;
        }
    }

    /** The schema. An error for an invalid column name points at {@code origin}, the call that made the table. */
    public Schema schema(SourceText origin) {
        columns.forEach(values -> Schema.newName(origin.with(values.column().name())));
        return Schema.of(importedColumns(), RowOrder.SOURCE);
    }

    /** Stores the rows. Messages use {@code name} where they would give a file's name. */
    public PlannedTable plan(PlanningContext planning, String name) {
        WrittenFile block = planning.run("take rows", new StoreRows(this, size()));
        List<Column> imported = importedColumns();
        String items = Blocks.restored(imported) + ", " + ExpressionProbe.FILE.as(Sql.text(name)) + ", "
                + ExpressionProbe.ROW.as("file_row_number");
        List<Part> parts = Blocks.cut(
                Blocks.rowGroups(block.rows()),
                planning.blockRows(),
                (first, rows) -> new Part(Blocks.select(items, block.file(), first, rows), rows));
        return new PlannedTable(Schema.of(imported, RowOrder.SOURCE), parts, PlannedTable.Layout.SORTED);
    }

    private WrittenFile write(TaskContext context) {
        Batch batch = new Batch(Lists.map(columns, JavaColumnView::vector), size());
        return Blocks.write(context, batch, importedColumns(), UnaryOperator.identity());
    }

    private List<Column> importedColumns() {
        return Lists.map(columns, JavaColumnView::importedColumn);
    }

    private int size() {
        return columns.get(0).size();
    }
}
