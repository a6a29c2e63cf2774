package dev.millrace.internal.session;

import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.duckdb.DuckDb;
import dev.millrace.internal.duckdb.QueryException;
import dev.millrace.internal.exec.QueryFailureDiagnosis;
import dev.millrace.internal.plan.Aggregation;
import dev.millrace.internal.plan.Part;
import dev.millrace.internal.plan.PlannedTable;
import dev.millrace.internal.plan.PlanningContext;
import dev.millrace.internal.plan.RangeSort;
import dev.millrace.internal.plan.Schema;
import dev.millrace.internal.sink.format.OutputFormat;
import dev.millrace.internal.sink.format.OutputFormats;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.Query;
import dev.millrace.result.Preview;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Lists a table's first rows, reading no more of its parts than that takes. */
record TablePreviewer(DuckDb database, PlanningContext planning, boolean asJson) {
    /** The parts of a table, sorted if it has been arranged. */
    static List<Part> inOrder(PlanningContext planning, PlannedTable table) {
        return table.schema().order().arranged().isEmpty() ? table.parts() : RangeSort.sort(planning, table);
    }

    Preview preview(PlannedTable table, long limit) {
        List<Long> shards = Lists.map(table.counted(planning).parts(), Part::rows);
        Schema schema = table.schema();
        long groups = schema.groups().isEmpty()
                ? 1
                : new Aggregation(schema.groupColumns(), List.of())
                        .plan(planning, "count groups", table)
                        .rows();
        List<List<@Nullable String>> first = new ArrayList<>();
        list(table, limit, first::add);
        List<Preview.Column> columns = Lists.map(
                schema.columns(),
                column -> new Preview.Column(column.name(), column.type().toString()));
        return new Preview(columns, schema.groups(), groups, shards, first);
    }

    void list(PlannedTable table, long limit, RowListener listener) {
        List<Column> columns = table.schema().columns();
        OutputFormat format = asJson ? OutputFormats.JSON_LINES : OutputFormats.CSV;
        List<String> items = Lists.map(columns, column -> column.as(format.render(column, planning.times())));
        String cells = Lists.join(columns, ", ", column -> column.sql() + "::VARCHAR");
        List<Part> parts = inOrder(planning, table);
        database.useThreads(1);
        listener.columns(columns);
        AtomicLong seen = new AtomicLong();
        for (int i = 0; i < parts.size() && seen.get() < limit; i++) {
            Query rows = parts.get(i).query().select(items);
            Query query = Query.of(
                    "{} LIMIT {}", asJson ? format.encode(rows, columns) : rows.select(cells), limit - seen.get());
            try {
                database.forEachRow(database.copies().sql(query), row -> {
                    seen.incrementAndGet();
                    listener.row(row.cells());
                });
            } catch (QueryException fault) {
                throw QueryFailureDiagnosis.explain(fault, "showing the table", List.of(query), database);
            } finally {
                database.copies().clear();
            }
        }
        listener.end();
    }
}
