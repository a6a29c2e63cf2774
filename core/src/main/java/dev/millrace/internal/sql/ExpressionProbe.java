package dev.millrace.internal.sql;

import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.base.error.SourceText;
import java.io.Serializable;
import java.util.List;

/**
 * One of the user's expressions with the rows that it reads. When a fused query fails, each probe is run alone to find
 * which expression failed, and on which row.
 *
 * @param source the expression as the user wrote it
 * @param shown the columns whose values tell the user which row it was
 */
public record ExpressionProbe(SourceText source, String sql, Query input, List<Column> shown, String remedy)
        implements Serializable {
    /** Holds the name of the file that a row came from, while its table has a source order. */
    public static final Column FILE = new Column(Sql.RESERVED + "file", SqlType.TEXT);

    /** Holds the row's number in that file, from 0. */
    public static final Column ROW = new Column(Sql.RESERVED + "row", SqlType.BIGINT);

    /** SQL for the words that identify a row, such as {@code data.csv, row 7, where code = 'x'}. */
    public static String describeRow(List<Column> shown) {
        String values = describeValues(shown);
        String origin = shown.contains(FILE) ? FILE.sql() + " || ', row ' || (" + ROW.sql() + " + 1)" : "'a row'";
        return values.isEmpty() ? origin : origin + " || ', where ' || " + values;
    }

    /** SQL for words such as {@code code = 'x', size = null}. It is empty if no column is the user's. */
    public static String describeValues(List<Column> shown) {
        List<Column> own = Lists.filter(shown, column -> !column.isReserved());
        return Lists.join(own, " || ', ' || ", column -> describeValue(column.name(), column.sql()));
    }

    public static String describeValue(String name, String sql) {
        return Sql.text(name + " = ") + " || coalesce('''' || replace(left(" + sql
                + "::VARCHAR, 80), chr(0), '\\0') || '''', 'null')";
    }
}
