package dev.millrace.internal.database;

import static java.util.Objects.requireNonNull;

import de.siegmar.fastcsv.reader.CsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.RecordType;
import dev.millrace.internal.sql.DataFile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The rows to load into a table.
 *
 * @param columns the table's columns, in the order of the rows' values
 * @param pieces CSV files with no header, in which a null is an empty cell with no quotes
 */
record LoadBatch(List<DatabaseColumn> columns, List<DataFile> pieces) {
    interface RowAction {
        void accept(List<@Nullable String> cells) throws SQLException;
    }

    void forEachRow(RowAction action) throws SQLException, IOException {
        for (DataFile piece : pieces) {
            try (CsvReader<List<@Nullable String>> rows = CsvReader.builder()
                    .skipEmptyLines(false)
                    .maxBufferSize(Integer.MAX_VALUE - 8)
                    .build(new Cells(), Files.newInputStream(piece.path()))) {
                for (List<@Nullable String> cells : rows) {
                    action.accept(cells);
                }
            } catch (UncheckedIOException e) {
                throw requireNonNull(e.getCause());
            }
        }
    }

    /** FastCSV's own records do not tell a null from empty text. */
    private static final class Cells extends CsvCallbackHandler<List<@Nullable String>> {
        private final List<@Nullable String> cells = new ArrayList<>();

        @Override
        protected void beginRecord(long line) {
            cells.clear();
        }

        @Override
        protected void addField(char[] buffer, int offset, int length, boolean quoted) {
            cells.add(length == 0 && !quoted ? null : new String(buffer, offset, length));
        }

        @Override
        protected void setEmpty() {
            cells.add(null);
        }

        @Override
        protected void setComment(char[] buffer, int offset, int length) {
            throw new IllegalStateException("comments are off");
        }

        @Override
        protected RecordType getRecordType() {
            return RecordType.DATA;
        }

        @Override
        protected int getFieldCount() {
            return cells.size();
        }

        @Override
        protected List<@Nullable String> buildRecord() {
            return cells;
        }
    }
}
