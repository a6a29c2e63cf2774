package dev.millrace.internal.step.models;

import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.duckdb.TextRow;
import dev.millrace.internal.exec.TaskContext;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.Query;
import dev.millrace.internal.sql.Sql;
import dev.millrace.internal.sql.SqlType;
import java.util.List;

/**
 * The groups of some rows, numbered from 0. The rows are read once for that, and again by {@link #number}. Both readings
 * agree, since no expression may depend on chance or the clock.
 *
 * @param table a row for each group in order, with {@link #NUMBER}, {@link #SIZE} and its keys. It lasts until the task ends
 * @param rows the rows of all the groups
 */
record NumberedGroups(List<Column> keys, Query table, int count, long rows) {
    static final Column NUMBER = new Column(Sql.RESERVED + "group", SqlType.BIGINT);
    static final ModelInputs.Source SOURCE = ModelInputs.Source.number(NUMBER);
    static final Column SIZE = new Column(Sql.RESERVED + "size", SqlType.BIGINT);

    /** In the order of their keys. With no keys there is one group, even of no rows. */
    static NumberedGroups of(TaskContext context, Query rows, List<Column> keys) {
        return of(context, rows, keys, List.of());
    }

    /** In the order of some expressions of their keys, and then of the keys. */
    static NumberedGroups of(TaskContext context, Query rows, List<Column> keys, List<String> leading) {
        String order = String.join(", ", Lists.concat(leading, Lists.map(keys, Column::sql)));
        Query table = context.materialise(Query.of(
                "SELECT {}, {}{} FROM ({}) GROUP BY ({})",
                NUMBER.as("row_number() OVER (" + (keys.isEmpty() ? "" : "ORDER BY " + order) + ") - 1"),
                SIZE.as("count(*)"),
                GroupKeySql.items(Lists.map(keys, Column::groupValue)),
                rows,
                Column.list(keys)));
        TextRow totals = context.firstRow(table.select("count(*), coalesce(sum(" + SIZE.sql() + "), 0)"));
        return new NumberedGroups(keys, table, (int) totals.integer(0), totals.integer(1));
    }

    /** Some rows, each with the {@link #NUMBER} of its group. */
    Query number(Query some) {
        return Query.of(
                "SELECT * FROM ({}) JOIN ({}) ON {}", some, table, GroupKeySql.match(Lists.map(keys, Column::sql)));
    }

    /** The table, with the keys also under their own names. */
    Query named() {
        return table.select("*" + GroupKeySql.restored(keys));
    }
}
