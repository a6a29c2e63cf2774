package dev.millrace.internal.exec;

import dev.millrace.internal.duckdb.TextRow;
import dev.millrace.internal.sql.Query;
import java.io.Serializable;
import java.util.List;

/** Runs a query with a small result, for the planner to decide by. */
public record RunSmallQuery(Query query, long weight) implements Task<RunSmallQuery.Facts> {
    public record Facts(List<TextRow> rows) implements Serializable {}

    @Override
    public Facts run(TaskContext context) {
        return new Facts(context.rows(query));
    }

    @Override
    public boolean isOnlySql() {
        return true;
    }

    @Override
    public Class<Facts> resultType() {
        return Facts.class;
    }
}
