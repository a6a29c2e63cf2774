package dev.millrace.internal.step.insights;

import dev.millrace.error.MillraceException;
import dev.millrace.internal.base.files.RemoteFileSystem;
import dev.millrace.internal.duckdb.DuckDb;
import dev.millrace.internal.duckdb.QueryException;
import dev.millrace.internal.plan.OutputFile;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.Sql;
import java.nio.file.Files;
import java.util.List;
import java.util.Set;

/** Stops a first release from replacing earlier insights whose ledger is lost, since it could not be compared with them. */
record MissingLedgerCheck(DuckDb database) {
    void check(OutputFile output, ReleaseLedger ledger) {
        if (Files.exists(output.target()) && holdsInsights(output)) {
            throw MillraceException.failure(
                    output.path().place(),
                    "'" + output.path() + "' holds earlier insights, but their ledger is not in " + ledger.folder()
                            + ", so this release cannot be compared with them. Move the ledger there, or restore it from a backup."
                            + " If those insights were never sent, delete the output.");
        }
    }

    /** A remote output cannot be read from here, so it is assumed to hold insights. */
    private boolean holdsInsights(OutputFile output) {
        if (RemoteFileSystem.has(output.target())) {
            return true;
        }
        String files = output.target().toString().replaceAll("[*?\\[]", "[$0]")
                + (Files.isDirectory(output.target()) ? "/**/*.parquet" : "");
        try {
            List<String> found = Column.names(database.describe("FROM " + Sql.text(files)));
            return found.contains("peer_value") || Set.copyOf(found).equals(Set.copyOf(output.columns()));
        } catch (QueryException unreadable) {
            return false;
        }
    }
}
