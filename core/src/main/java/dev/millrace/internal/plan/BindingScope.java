package dev.millrace.internal.plan;

import dev.millrace.internal.base.error.Diagnostics;
import dev.millrace.internal.base.error.SourceText;
import dev.millrace.internal.duckdb.DuckDb;
import dev.millrace.internal.exec.store.FileHashCache;
import dev.millrace.internal.expr.ExpressionBinder;
import dev.millrace.internal.sql.TimeSql;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** What a step may look up while it is bound. */
public interface BindingScope {
    Diagnostics mistakes();

    ExpressionBinder expressions();

    TimeSql times();

    /** The coordinator's database, for binding. It reads no rows. */
    DuckDb database();

    /** The table that a name refers to. */
    default BoundTable table(SourceText name) {
        BoundTable table = tableInAnyOrder(name);
        useOrderOf(table);
        return table;
    }

    /** The same, but its rows may have lost their order, unless {@link #useOrderOf} or {@link BoundStep#takesOrderOf} names it. */
    BoundTable tableInAnyOrder(SourceText name);

    /** Notes that some values depend on the order of a table's rows, so that its joins carry that. */
    void useOrderOf(BoundTable table);

    /** Binds a table or feature at most once, and reports a cycle if binding it leads back to it. */
    <T> T once(SourceText name, Class<T> type, Supplier<T> bind);

    /** Binds something, or gives nothing if it depends on the table that is being bound. */
    <T> Optional<T> unlessCyclic(Supplier<T> bind);

    /** The pipeline file that defines a table. */
    Path pipelineFileOf(String table);

    FileHashCache fileHashes();

    /** Where a table, and each table that is {@code from} it, is written. Call it only once the pipeline is bound. */
    List<OutputFile> outputFilesFrom(String table);

    /** The one instance that steps share across the pipeline, made when the first of them asks for it. */
    <T> T shared(Class<T> type, Supplier<T> create);

    /** What the top level of the pipeline defines: its features, aggregates or code. */
    <T> T shared(Class<T> type);
}
