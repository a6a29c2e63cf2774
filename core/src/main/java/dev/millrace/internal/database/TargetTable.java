package dev.millrace.internal.database;

import dev.millrace.error.MillraceException;
import dev.millrace.internal.base.error.SourceText;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.DataFile;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;

/** A table in a database whose rows are to be replaced. */
public final class TargetTable {
    private final DatabaseServer server;
    private final SourceText written;
    private final TableName name;
    private final List<Column> columns;
    private final boolean replacesAnyRows;

    TargetTable(
            DatabaseServer server, SourceText written, TableName name, List<Column> columns, boolean replacesAnyRows) {
        this.server = server;
        this.written = written;
        this.name = name;
        this.columns = columns;
        this.replacesAnyRows = replacesAnyRows;
    }

    /** Its name as the pipeline has it. */
    public SourceText name() {
        return written;
    }

    /** Words for it and for each table whose rows are also its rows. They are the same for two names of one table. */
    public Set<String> identities() {
        return ask(TableReplacement::identities);
    }

    /** Refuses a table that could not be replaced, before any work is done for it. */
    public void check() {
        try (DatabaseConnection client = server.connect(Dialect.Purpose.WRITE)) {
            take(client, TableReplacement::checkAhead);
        }
    }

    /** Whether it already holds the rows of these pieces. */
    public boolean holds(List<DataFile> pieces) {
        return ask(replacement -> replacement.isNeedless(pieces));
    }

    interface Question<T> {
        T of(TableReplacement replacement) throws SQLException, IOException;
    }

    interface Step {
        void of(TableReplacement replacement) throws SQLException;
    }

    void take(DatabaseConnection client, Step step) {
        ask(client, replacement -> {
            step.of(replacement);
            return true;
        });
    }

    private <T> T ask(Question<T> question) {
        try (DatabaseConnection client = server.connect(Dialect.Purpose.WRITE)) {
            return ask(client, question);
        }
    }

    /** Any fault is put in the user's terms. */
    <T> T ask(DatabaseConnection client, Question<T> question) {
        try {
            return question.of(
                    new TableReplacement(client, this, client.dialect().resolve(client, name)));
        } catch (SQLException fault) {
            throw server.cannot("write the table '" + written + "'", written.place(), fault);
        } catch (IOException fault) {
            throw MillraceException.cannot("read the work folder", fault);
        }
    }

    DatabaseServer server() {
        return server;
    }

    List<Column> columns() {
        return columns;
    }

    boolean replacesAnyRows() {
        return replacesAnyRows;
    }
}
