package dev.millrace.internal.database;

import dev.millrace.internal.exec.TaskContext;
import dev.millrace.internal.exec.UncachedTask;
import java.io.Serializable;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** Finds the columns of a source query. Only SQLite may have to read its rows for that. */
record DescribeSourceQuery(SourceQuery query) implements UncachedTask<DescribeSourceQuery.Result> {
    /** @param tables the identities of the tables that it reads */
    record Result(List<DatabaseColumn> columns, List<String> tables) implements Serializable {}

    @Override
    public Result run(TaskContext context) {
        return query.read((connection, sql) -> {
            Dialect dialect = connection.dialect();
            String empty = query.withoutRows(sql);
            List<DatabaseColumn> declared = connection.stream(empty, dialect::declaredColumns);
            Set<String> tables = new TreeSet<>();
            for (TableName table : dialect.tablesReadBy(connection, empty)) {
                tables.addAll(dialect.identities(connection, table));
            }
            return new Result(dialect.inferTypes(connection, sql, declared), List.copyOf(tables));
        });
    }

    @Override
    public long weight() {
        return 0;
    }
}
