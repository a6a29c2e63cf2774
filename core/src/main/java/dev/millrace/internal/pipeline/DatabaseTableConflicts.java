package dev.millrace.internal.pipeline;

import dev.millrace.internal.base.error.Diagnostics;
import dev.millrace.internal.base.error.SourceText;
import dev.millrace.internal.database.DatabaseSource;
import dev.millrace.internal.database.TargetTable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Refuses tables in a database that are also read, are written twice, or must not be replaced. It connects to their
 * servers.
 */
final class DatabaseTableConflicts {
    private DatabaseTableConflicts() {}

    static void check(List<TargetTable> targets, List<DatabaseSource> databaseSources) {
        Diagnostics mistakes = new Diagnostics();
        Map<String, TargetTable> written = new HashMap<>();
        for (TargetTable target : targets) {
            mistakes.check(() -> {
                SourceText name = target.name();
                Set<String> identities = target.identities();
                for (DatabaseSource query : databaseSources) {
                    if (query.reads(identities)) {
                        throw name.mistake(
                                "the table '" + name + "' is also read, on line "
                                        + query.place().line()
                                        + ", in whole or in part, and Millrace never replaces an input. Write somewhere else; to use a table's rows in another, use 'from'.");
                    }
                }
                for (String identity : identities) {
                    TargetTable first = written.putIfAbsent(identity, target);
                    if (first != null) {
                        throw name.mistake("the table '" + name + "' is also written on line "
                                + first.name().place().line() + ", in whole or in part. Give each a table of its own.");
                    }
                }
                target.check();
            });
        }
        mistakes.throwIfAny();
    }
}
