package dev.millrace.internal.expr;

import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.base.error.SourceText;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.ExpressionProbe;
import dev.millrace.internal.sql.Query;
import dev.millrace.internal.sql.SqlType;
import java.util.List;

/**
 * An expression that DuckDB has accepted for some columns.
 *
 * @param source the whole expression that the user wrote, of which this may be a part
 * @param reads the columns that it uses
 * @param scalars SQL for the parts of it that have a value for each row
 */
public record TypedExpression(SourceText source, String sql, SqlType type, List<Column> reads, List<String> scalars) {
    private static final String REMEDY = "Correct the data, or guard the expression with try_cast, try() or case.";

    /** A placeholder for an expression that has an error. Its type fits anywhere, so it causes no further errors. */
    public static TypedExpression unknown(SourceText source) {
        return new TypedExpression(source, "NULL", SqlType.NULL, List.of(), List.of());
    }

    /**
     * The probes that find a row on which this expression fails.
     *
     * @param origin the columns that say which file and row a row came from, if it has them
     */
    public List<ExpressionProbe> probes(Query input, List<Column> origin) {
        List<Column> shown = Lists.union(origin, reads);
        return Lists.map(scalars, scalar -> new ExpressionProbe(source, scalar, input, shown, REMEDY));
    }
}
