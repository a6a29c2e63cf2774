package dev.millrace.internal.source.table;

import static java.util.stream.Collectors.joining;

import dev.millrace.internal.source.format.DeclaredTypeCheck;
import dev.millrace.internal.source.format.FileMetadata;
import dev.millrace.internal.source.format.ReadOptions;
import dev.millrace.internal.source.values.LexicalForm;
import dev.millrace.internal.source.values.StrictCast;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.ExpressionProbe;
import dev.millrace.internal.sql.Sql;
import dev.millrace.internal.sql.SqlType;
import dev.millrace.internal.sql.TimeSql;
import java.util.function.Function;
import java.util.stream.Stream;

/** SQL that converts the columns of a file, which are t.c0, t.c1 and so on, to those of its table. */
record ColumnSql(MergedSchema schema, ReadOptions options, TimeSql times) {
    static String cell(int position) {
        return "t.c" + position;
    }

    /** SQL for whether a row of a file is kept, rather than rejected. */
    String isKept(InspectedFile file) {
        return file.metadata().rejects() == null
                ? "true"
                : new DeclaredTypeCheck(
                                file.storedColumns(),
                                file.metadata().copy() != null,
                                options.declared(),
                                options.missing(),
                                times)
                        .fits(ColumnSql::cell);
    }

    /** The select items of a part: the table's columns, then each row's file and its number there. */
    String items(Function<Column, String> value, String fileName, String row) {
        return Stream.concat(
                        schema.columns().stream().map(column -> column.as(value.apply(column))),
                        Stream.of(ExpressionProbe.FILE.as(fileName), ExpressionProbe.ROW.as(row)))
                .collect(joining(", "));
    }

    /** SQL for a column's value. */
    String value(InspectedFile file, Column column) {
        int index = file.indexOf(column.name());
        if (index < 0) {
            return file.partition(column.name())
                    .map(text -> fromFolder(Sql.text(text), file, column))
                    .orElse(column.type().cast("NULL"));
        }
        FileMetadata.FileColumn own = file.metadata().columns().get(index);
        SqlType stored = own.stored();
        if (file.needsParsing(own)) {
            // Trimming would cost more than casting.
            boolean isTrim = options.declaredType(column.name()) == null && !LexicalForm.PADDED.in(own.forms());
            return fromText(cell(index) + "::VARCHAR", column, isTrim);
        }
        if (stored.isGeometry()) {
            // The cast drops the name that the file has for degrees, in which files may differ.
            return stored.cast(cell(index));
        }
        SqlType type = file.typeBeforeStoring(own);
        return times.convert(
                options.missing().typed(times.convert(cell(index), stored, type), type), type, column.type());
    }

    /** SQL for the value of a column that the name of a folder gives as text. */
    String fromFolder(String text, InspectedFile file, Column column) {
        return file.writtenType(column.name())
                .map(type -> times.convert(
                        options.missing().typed(OutputFolderColumns.fromFolder(text, type), type), type, column.type()))
                .orElseGet(() -> fromText(text, column, false));
    }

    /** Every value has been checked, so a cast fails only on the words for null and on blanks, which it makes null. */
    private String fromText(String text, Column column, boolean isTrim) {
        SqlType type = schema.textType(column);
        if (type.equals(SqlType.TEXT) || type.equals(SqlType.NULL)) {
            return column.type()
                    .cast(type.equals(SqlType.NULL) ? "NULL" : options.missing().text(text));
        }
        StrictCast conversion = options.declaredType(column.name());
        String trimmed =
                isTrim ? options.missing().text(text) : options.missing().trimmed(text);
        String value = conversion != null
                ? conversion.value(trimmed, type, times)
                : type.isTimestamp() ? times.parse(trimmed, type) : "try_cast(" + trimmed + " AS " + type.name() + ")";
        return times.convert(options.missing().typed(value, type), type, column.type());
    }
}
