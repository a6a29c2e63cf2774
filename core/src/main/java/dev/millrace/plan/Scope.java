package dev.millrace.plan;

import dev.millrace.duck.Database;
import dev.millrace.error.Mistakes;
import dev.millrace.error.Text;
import dev.millrace.expr.Expressions;
import dev.millrace.sql.Times;
import java.util.function.Supplier;

/** What a step may look up while it is bound. */
public interface Scope {
    Mistakes mistakes();

    Expressions expressions();

    Times times();

    /** The coordinator's database, for binding. It reads no rows. */
    Database database();

    /** The table that a name refers to. */
    BoundTable table(Text name);

    /** Binds a table or feature at most once, and reports a cycle if binding it leads back to it. */
    <T> T once(Text name, Class<T> type, Supplier<T> bind);

    /** What the steps of one capability share across a pipeline, such as the definitions of features. */
    <T> T shared(Class<T> type);
}
