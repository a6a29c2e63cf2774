package dev.millrace.internal.source.table;

import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.source.format.DeclaredTypeCheck;
import dev.millrace.internal.source.format.FileMetadata;
import dev.millrace.internal.source.format.ReadOptions;
import dev.millrace.internal.source.values.LexicalForm;
import dev.millrace.internal.source.values.QuickCast;
import dev.millrace.internal.source.values.StrictCast;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.ExpressionProbe;
import dev.millrace.internal.sql.Sql;
import dev.millrace.internal.sql.SqlType;
import dev.millrace.internal.sql.TimeSql;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** SQL that converts the columns of a file, which are t.c0, t.c1 and so on, to those of its table. */
record ColumnSql(MergedSchema schema, ReadOptions options, TimeSql times) {
    static String cell(int position) {
        return "t.c" + position;
    }

    /** SQL for whether a row of a file is kept, rather than rejected. */
    String isKept(InspectedFile file) {
        if (file.metadata().rejects() == null) {
            return "true";
        }
        boolean hasFaults = file.metadata().copy() != null;
        return new DeclaredTypeCheck(file.storedColumns(), hasFaults, options.declared(), options.missing(), times)
                .fits(ColumnSql::cell);
    }

    /** The select items of a part: the table's columns, then each row's file and its number there. */
    String items(Function<Column, String> value, String fileName, String row) {
        List<String> items = Lists.map(schema.columns(), column -> column.as(value.apply(column)));
        return String.join(", ", items) + ", " + ExpressionProbe.FILE.as(fileName) + ", " + ExpressionProbe.ROW.as(row);
    }

    /** SQL for a column's value. */
    String value(InspectedFile file, Column column) {
        int index = file.indexOf(column.name());
        if (index < 0) {
            return file.partition(column.name())
                    .map(text -> fromFolder(Sql.text(text), file, column))
                    .orElse(column.type().cast("NULL"));
        }
        FileMetadata.FileColumn own = file.columns().get(index);
        SqlType stored = own.stored();
        if (file.needsParsing(own)) {
            StrictCast declared = file.declaredType(column.name());
            // Trimming would cost more than casting.
            boolean isTrim = declared == null && !LexicalForm.PADDED.in(own.forms());
            return fromText(cell(index) + "::VARCHAR", column, declared, isTrim);
        }
        if (stored.isGeometry()) {
            // The cast drops the name that the file has for degrees, in which files may differ.
            return stored.cast(cell(index));
        }
        SqlType type = file.typeBeforeStoring(own);
        return widened(times.convert(cell(index), stored, type), type, column);
    }

    /** SQL for the value of a column that the name of a folder gives as text. */
    String fromFolder(String text, InspectedFile file, Column column) {
        return file.writtenType(column.name())
                .map(type -> widened(OutputFolderColumns.fromFolder(text, type), type, column))
                .orElseGet(() -> fromText(text, column, options.declaredType(column.name()), false));
    }

    /** Every value has been checked, so a cast fails only on the words for null and on blanks, which it makes null. */
    private String fromText(String text, Column column, @Nullable StrictCast declared, boolean isTrim) {
        SqlType type = schema.textType(column);
        if (type.equals(SqlType.TEXT) || type.equals(SqlType.NULL)) {
            return column.type()
                    .cast(type.equals(SqlType.NULL) ? "NULL" : options.missing().text(text));
        }
        String trimmed =
                isTrim ? options.missing().text(text) : options.missing().trimmed(text);
        String value = declared != null
                ? declared.value(trimmed, type, times)
                : type.isTimestamp() ? times.parse(trimmed, type) : "try_cast(" + trimmed + " AS " + type.name() + ")";
        return widened(value, type, column);
    }

    /** The shortcut for a column whose text is only cast: its type is inferred, and no number or time stands for null. */
    QuickCast quickCast(Column column) {
        boolean isOnlyCast = options.declaredType(column.name()) == null
                && schema.textType(column).equals(column.type())
                && (times.isUtc() || !column.type().isTimestamp())
                && !options.missing().mayHaveValues();
        return isOnlyCast ? QuickCast.to(column.type()) : QuickCast.NONE;
    }

    /** SQL for a typed value in the type of its column, or for null if it is listed as missing. */
    private String widened(String value, SqlType type, Column column) {
        return times.convert(options.missing().typed(value, type), type, column.type());
    }
}
