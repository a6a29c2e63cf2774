package dev.millrace.task;

import dev.millrace.duck.Database;
import dev.millrace.duck.QueryException;
import dev.millrace.error.MillraceException;
import dev.millrace.sql.Column;
import dev.millrace.sql.Probe;
import dev.millrace.sql.Query;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** Turns the failure of a fused query into a message about the user's expression and the row that it failed on. */
public final class Diagnosis {
    private Diagnosis() {}

    public static MillraceException explain(
            QueryException fault, String stage, List<Query> queries, Database database) {
        if (fault.isOutOfMemory()) {
            return outOfMemory(stage);
        }
        if (fault.isEnvironmental()) {
            return MillraceException.failure(
                    stage + " failed: " + fault.getMessage() + ". Mend that and run again; finished work is kept.");
        }
        return queries.stream()
                .flatMap(query -> query.probes().stream())
                .distinct()
                .flatMap(probe -> blame(probe, database).stream())
                .findFirst()
                .orElseGet(() -> MillraceException.failure(inUsersTerms(fault, stage, queries)));
    }

    static MillraceException outOfMemory(String stage) {
        return MillraceException.failure(stage
                + " ran out of memory. Lower --block-rows or --parallelism, and run again; finished work is kept.");
    }

    private static Optional<MillraceException> blame(Probe probe, Database database) {
        if (failureOf(probe.input().select("max(hash(" + probe.sql() + "))"), database)
                .isEmpty()) {
            return Optional.empty();
        }
        // If even its input cannot be read, the expression is not to blame.
        String inputs = probe.shown().isEmpty() ? "0" : Column.list(probe.shown());
        if (failureOf(probe.input().select("max(hash(" + inputs + "))"), database)
                .isPresent()) {
            return Optional.empty();
        }
        Query firstBadRow = Query.of("{} LIMIT 1", probe.input().where("try(hash(" + probe.sql() + ")) IS NULL"));
        Query culprit = failureOf(firstBadRow, database).isEmpty() ? firstBadRow : probe.input();
        return failureOf(culprit.select("max(hash(" + probe.sql() + "))"), database)
                .map(cause -> {
                    String row = culprit.equals(firstBadRow)
                            ? " on "
                                    + database.rows(culprit.select(Probe.describeRow(probe.shown()))
                                                    .sql())
                                            .get(0)
                                            .text(0)
                            : "";
                    return MillraceException.failure(
                            probe.source().place(),
                            "'" + probe.source() + "' failed" + row + ": " + cause.getMessage() + ". "
                                    + probe.remedy());
                });
    }

    private static Optional<QueryException> failureOf(Query query, Database database) {
        try {
            database.rows(query.sql());
            return Optional.empty();
        } catch (QueryException fault) {
            return Optional.of(fault);
        }
    }

    private static String inUsersTerms(QueryException fault, String stage, List<Query> queries) {
        Set<String> sources = new TreeSet<>();
        queries.forEach(query -> query.render(file -> {
            sources.add(file.name());
            return "";
        }));
        String reading =
                sources.size() == 1 ? " while reading " + sources.iterator().next() : "";
        return stage + " failed" + reading + ": " + fault.getMessage() + ".";
    }
}
