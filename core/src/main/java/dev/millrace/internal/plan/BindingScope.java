package dev.millrace.internal.plan;

import dev.millrace.internal.base.error.Diagnostics;
import dev.millrace.internal.base.error.SourceText;
import dev.millrace.internal.duckdb.DuckDb;
import dev.millrace.internal.expr.ExpressionBinder;
import dev.millrace.internal.sql.TimeSql;
import java.util.function.Supplier;

/** What a step may look up while it is bound. */
public interface BindingScope {
    Diagnostics mistakes();

    ExpressionBinder expressions();

    TimeSql times();

    /** The coordinator's database, for binding. It reads no rows. */
    DuckDb database();

    /** The table that a name refers to. */
    BoundTable table(SourceText name);

    /** Binds a table or feature at most once, and reports a cycle if binding it leads back to it. */
    <T> T once(SourceText name, Class<T> type, Supplier<T> bind);

    /** What the steps of one capability share across a pipeline, such as the definitions of features. */
    <T> T shared(Class<T> type);
}
