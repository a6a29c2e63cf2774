package dev.millrace.internal.source.table;

import static java.util.Objects.requireNonNull;

import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.base.files.Compression;
import dev.millrace.internal.base.parquet.ParquetFooter;
import dev.millrace.internal.source.format.FileInspection;
import dev.millrace.internal.source.format.FileMetadata;
import dev.millrace.internal.source.format.FileMetadata.FileColumn;
import dev.millrace.internal.source.text.TextLayout;
import dev.millrace.internal.source.values.StrictCast;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.DataFile;
import dev.millrace.internal.sql.Sql;
import dev.millrace.internal.sql.SqlType;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A file of a table, once inspected.
 *
 * @param partitions the values that the names of the folders above it give, by column
 * @param written the columns that the marker of its folder records, if it is a part of an output
 */
public record InspectedFile(
        FileInspection inspection,
        Map<String, Optional<String>> partitions,
        List<Column> written,
        FileMetadata metadata) {
    private static final int USUAL_COMPRESSION = 5;

    /** About how large its rows are with no compression. */
    public long plainBytes() {
        if (!isText()) {
            return metadata.rowGroups().stream()
                    .mapToLong(ParquetFooter.Group::bytes)
                    .sum();
        }
        return layout().textBytes((inspection.source().compression() == Compression.NONE ? 1 : USUAL_COMPRESSION)
                * inspection.bytes());
    }

    /** How many of its {@link #plainBytes} are shapes and blobs. */
    public long binaryBytes() {
        return metadata.rowGroups().stream()
                .mapToLong(ParquetFooter.Group::binaryBytes)
                .sum();
    }

    boolean isText() {
        return metadata.text() != null;
    }

    /** Where the table lies, if it is a text file. */
    TextLayout layout() {
        return requireNonNull(metadata.text()).layout();
    }

    public String name() {
        return inspection.name();
    }

    public long rows() {
        return metadata.rows();
    }

    List<FileColumn> columns() {
        return metadata.columns();
    }

    /** Its columns, with the types that they have in the file. */
    List<Column> storedColumns() {
        return Lists.map(metadata.columns(), column -> new Column(column.name(), column.stored()));
    }

    /** The type that is declared for a column, as it applies to this file, or null. */
    @Nullable
    StrictCast declaredType(String column) {
        return inspection.options().declaredType(column);
    }

    /** Whether a column is converted from text: in a text file, or because its declared type is not its stored one. */
    boolean needsParsing(FileColumn column) {
        StrictCast declared = declaredType(column.name());
        return isText() || (declared != null && !declared.isMetBy(column.stored()));
    }

    /** The type that the marker of an output folder records for a column of this part, unless another is declared. */
    Optional<SqlType> writtenType(String name) {
        return Column.find(written, name)
                .filter(column -> declaredType(name) == null)
                .map(Column::type);
    }

    /** The type that a column had before it was written to this file. */
    SqlType typeBeforeStoring(FileColumn column) {
        return writtenType(column.name())
                .map(type -> OutputFolderColumns.beforeStoring(type, column.stored()))
                .orElse(column.stored());
    }

    /** Whether a column of the table has exactly the values that this Parquet file stores. */
    boolean isReadAsStored(Column column) {
        FileColumn own = column(column.name()).orElse(null);
        return own != null
                && own.stored().equals(column.type())
                && !needsParsing(own)
                && typeBeforeStoring(own).equals(own.stored())
                && !column.type().isGeometry()
                && !requireNonNull(metadata.scan()).corrected().containsKey(indexOf(column.name()))
                && inspection.options().missing().values().isEmpty();
    }

    /** The Parquet file that has its rows, under the input's name. */
    DataFile parquet() {
        return Objects.requireNonNullElse(metadata.copy(), inspection.file());
    }

    /** The position of a column in the file, or -1. */
    int indexOf(String column) {
        for (int i = 0; i < columns().size(); i++) {
            String name = columns().get(i).name();
            if (name.equalsIgnoreCase(column) && Sql.sameName(name, column)) {
                return i;
            }
        }
        return -1;
    }

    Optional<FileColumn> column(String name) {
        int index = indexOf(name);
        return index < 0 ? Optional.empty() : Optional.of(columns().get(index));
    }

    /** The value that the file's folders give a column which the file itself lacks. */
    Optional<String> partition(String column) {
        // An output's part with no rows may lie in a folder whose name is no value.
        return indexOf(column) >= 0
                        || (metadata.rows() == 0 && Column.find(written, column).isPresent())
                ? Optional.empty()
                : partitions.entrySet().stream()
                        .filter(entry -> Sql.sameName(entry.getKey(), column))
                        .flatMap(entry -> entry.getValue().stream())
                        .findFirst();
    }

    /** The name of a part that starts at a row of this file. */
    String origin(long firstRow) {
        return name() + ":" + firstRow;
    }
}
