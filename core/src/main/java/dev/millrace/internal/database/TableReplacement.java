package dev.millrace.internal.database;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.millrace.error.MillraceException;
import dev.millrace.internal.base.error.Diagnostics;
import dev.millrace.internal.base.error.SourceText;
import dev.millrace.internal.base.files.ContentHash;
import dev.millrace.internal.base.text.NameSuggestions;
import dev.millrace.internal.base.text.Words;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.DataFile;
import dev.millrace.result.SourceLocation;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/**
 * The steps that replace the rows of one table. The old rows are deleted, not truncated, since a reader whose snapshot is
 * older than a TRUNCATE finds the table empty.
 */
record TableReplacement(DatabaseConnection client, TargetTable target, TableName table) {
    String identity() throws SQLException {
        return dialect().databaseIdentity(client) + " " + client.quoted(table);
    }

    Set<String> identities() throws SQLException {
        return dialect().identities(client, table);
    }

    void checkAhead() throws SQLException {
        checkLengths();
        if (exists()) {
            fits();
            refuseCascades();
            refuseForeignRows(MillraceException::mistake);
        }
    }

    boolean isNeedless(List<DataFile> pieces) throws SQLException {
        LoadReceipt receipt = receipts().read();
        return exists()
                && receipt.source().equals(source(fits(), pieces))
                && dialect().compare(client, table, receipt) == Dialect.Contents.AS_WRITTEN;
    }

    /** Commits what cannot be part of the transaction. */
    void prepare() throws SQLException {
        receipts().prepare();
        if (!dialect().createsInTransaction() && !exists()) {
            create();
        }
        client.commitAndChain();
    }

    void awaitTurn() throws SQLException {
        receipts().lock();
    }

    /** Does all but commit, and returns whether there was anything to do. */
    boolean draft(List<DataFile> pieces, long rows) throws SQLException, IOException {
        if (isNeedless(pieces)) {
            return false;
        }
        boolean isNew = !exists();
        if (isNew) {
            create();
        }
        List<ColumnMapping> fits = fits();
        LoadBatch cargo = new LoadBatch(fits.stream().map(ColumnMapping::to).toList(), pieces);
        ColumnMapping.checkValues(fits, cargo);
        Dialect.Insertion insertion = dialect().stage(client, table, cargo, isNew);
        if (!isNew) {
            dialect().shutOutWriters(client, table);
            refuseCascades();
            refuseForeignRows(MillraceException::failure);
            empty();
        }
        long taken = insertion.run();
        if (taken != rows) {
            throw new SQLException(
                    "it took " + Words.count(taken, "row") + " of " + rows + ", as a trigger or a rule may cause");
        }
        receipts().record(new LoadReceipt(source(fits, pieces), rows, dialect().mark(client, table)));
        return true;
    }

    void checkConstraints() throws SQLException {
        dialect().checkConstraints(client);
    }

    void commit() throws SQLException {
        client.connection().commit();
    }

    private void empty() throws SQLException {
        client.execute("DELETE FROM " + client.quoted(table));
        long kept = client.list("SELECT count(*) FROM " + client.quoted(table), row -> row.getLong(1))
                .get(0);
        if (kept > 0) {
            throw new SQLException("it kept " + Words.count(kept, "old row") + ", as a trigger or a rule may cause");
        }
    }

    private void create() throws SQLException {
        List<String> columns = new ArrayList<>();
        for (Column column : target.columns()) {
            DatabaseValueType kind = DatabaseValueType.of(column.type()).orElseThrow();
            columns.add(client.quoted(column.name()) + " " + dialect().typeOf(kind, column.type()));
        }
        client.execute("CREATE TABLE " + client.quoted(table) + " (" + String.join(", ", columns) + ")");
    }

    /** Columns are matched by name: exactly, or else in any letter case. The table's others get their defaults. */
    private List<ColumnMapping> fits() throws SQLException {
        List<DatabaseColumn> theirs = client.columnsOf(table);
        Diagnostics mistakes = new Diagnostics();
        List<ColumnMapping> fits = mistakes.attemptEach(target.columns(), column -> fit(column, theirs));
        mistakes.throwIfAny();
        return fits;
    }

    private ColumnMapping fit(Column column, List<DatabaseColumn> theirs) {
        SourceText name = target.name();
        ColumnMapping fit = theirs.stream()
                .filter(other -> column.isNamed(other.name()))
                .min(Comparator.comparing(other -> !other.name().equals(column.name())))
                .map(other -> new ColumnMapping(column, other))
                .orElseThrow(() -> name.mistake("the table '" + name + "' has no column '" + column.name() + "'. "
                        + NameSuggestions.hint(
                                column.name(),
                                theirs.stream().map(DatabaseColumn::name).toList())));
        if (!fit.isPossible()) {
            throw name.mistake(column.described() + ", but in the table '" + name + "' it is "
                    + fit.to().described()
                    + ", which would change its values. Cast it with mutate, or alter the table.");
        }
        return fit;
    }

    /** PostgreSQL would cut a long name short. */
    private void checkLengths() throws SQLException {
        int most = client.connection().getMetaData().getMaxColumnNameLength();
        Stream.concat(Stream.of(table.table()), Column.names(target.columns()).stream())
                .filter(name -> most > 0 && name.getBytes(UTF_8).length > most)
                .findFirst()
                .ifPresent(name -> {
                    throw target.name()
                            .mistake("the name '" + name + "' is longer than the " + most
                                    + " bytes that the database allows. Shorten it.");
                });
    }

    private void refuseCascades() throws SQLException {
        List<Dialect.Cascade> cascades = dialect().cascades(client, table);
        if (!cascades.isEmpty()) {
            Dialect.Cascade first = cascades.get(0);
            throw target.name()
                    .mistake("replacing the rows of '" + target.name() + "' would delete or change those of '"
                            + first.table() + "', through its foreign key " + first.key()
                            + ". Make that key ON DELETE NO ACTION and DEFERRABLE, or write somewhere else.");
        }
    }

    private void refuseForeignRows(BiFunction<SourceLocation, String, MillraceException> fault) throws SQLException {
        if (!target.replacesAnyRows()
                && dialect().compare(client, table, receipts().read()) == Dialect.Contents.FOREIGN) {
            throw fault.apply(
                    target.name().place(),
                    "the table '" + target.name()
                            + "' holds rows that Millrace did not write, or that have been changed"
                            + " since, so it will not be replaced. Add 'replace: true' to discard them, or write to a table of its own.");
        }
    }

    /** The same pieces give other rows under other columns. */
    private static String source(List<ColumnMapping> fits, List<DataFile> pieces) {
        return ContentHash.of(Stream.concat(
                        fits.stream()
                                .map(fit -> fit.to().name() + " " + fit.to().described()),
                        pieces.stream().map(DataFile::hash))
                .collect(joining("\n")));
    }

    private boolean exists() throws SQLException {
        return dialect().exists(client, table);
    }

    private LoadReceiptTable receipts() {
        return new LoadReceiptTable(client, table);
    }

    private Dialect dialect() {
        return client.dialect();
    }
}
