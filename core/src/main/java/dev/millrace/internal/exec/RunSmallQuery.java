package dev.millrace.internal.exec;

import dev.millrace.internal.duckdb.TextRow;
import dev.millrace.internal.sql.Query;
import java.io.Serializable;
import java.util.List;

/** Runs a query with a small result, such as a count, that the planner needs. */
public record RunSmallQuery(Query query, long weight) implements Task<RunSmallQuery.Result> {
    public record Result(List<TextRow> rows) implements Serializable {
        /** The row of a query that has just one. */
        public TextRow row() {
            return rows.get(0);
        }
    }

    @Override
    public Result run(TaskContext context) {
        return new Result(context.rows(query));
    }

    @Override
    public boolean lendsUnusedHeap() {
        return true;
    }
}
