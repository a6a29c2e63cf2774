package dev.millrace.internal.source.table;

import static java.util.Objects.requireNonNull;

import dev.millrace.error.MillraceException;
import dev.millrace.internal.source.format.FileMetadata.FileColumn;
import dev.millrace.internal.source.format.ReadOptions;
import dev.millrace.internal.source.values.LexicalForm;
import dev.millrace.internal.source.values.StrictCast;
import dev.millrace.internal.source.values.ValueFormat;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.Sql;
import dev.millrace.internal.sql.SqlType;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Matches the columns of a table's files by name, and gives each the one type that holds all its values. */
final class MergedSchema {
    private final List<InspectedFile> files;
    private final ReadOptions options;
    private final FolderValues folders;
    private final TableValueFormats valueFormats;

    /** The type that the text in each column is read as, before it is widened to that of any Parquet file. */
    private final Map<Column, SqlType> textTypes = new LinkedHashMap<>();

    MergedSchema(List<InspectedFile> files, ReadOptions options, FolderValues folders) {
        this.files = files;
        this.options = options;
        this.folders = folders;
        this.valueFormats = new TableValueFormats(files, options.text().decimal());
        Map<String, String> names = new LinkedHashMap<>();
        files.forEach(file ->
                file.columns().forEach(column -> names.putIfAbsent(Sql.fold(column.name()), column.name())));
        files.forEach(file -> file.partitions().keySet().forEach(name -> names.putIfAbsent(Sql.fold(name), name)));
        if (names.isEmpty()) {
            throw MillraceException.failure(
                    files.get(0).name() + " is empty, so its table has no columns. Restore it.");
        }
        // An output's partition columns go back to where they were.
        Stream.concat(files.get(0).written().stream().map(column -> Sql.fold(column.name())), names.keySet().stream())
                .distinct()
                .flatMap(name -> Stream.ofNullable(names.get(name)))
                .forEach(this::addColumn);
    }

    /** The type that a column's text is parsed as. */
    SqlType textType(Column column) {
        return requireNonNull(textTypes.get(column));
    }

    Column column(String name) {
        return Column.find(textTypes.keySet(), name).orElseThrow();
    }

    List<Column> columns() {
        return List.copyOf(textTypes.keySet());
    }

    /** How a text file writes one of its columns. Text stays as it is written. */
    ValueFormat valueFormat(InspectedFile file, Column column) {
        if (options.declaredType(column.name()) != null) {
            return file.column(column.name()).orElseThrow().valueFormat();
        }
        return column.type().equals(SqlType.TEXT) ? ValueFormat.PLAIN : valueFormats.of(file, column.name());
    }

    private void addColumn(String name) {
        StrictCast conversion = options.declaredType(name);
        int forms = folders.forms(name, conversion);
        boolean hasText = !folders.of(name).isEmpty();
        Map<SqlType, String> storedTypes = new LinkedHashMap<>();
        int storedForms = 0;
        String remark = "";
        for (InspectedFile file : files) {
            FileColumn column = file.column(name).orElse(null);
            if (column != null && file.needsParsing(column)) {
                hasText = true;
                forms |= column.forms();
                remark = remark.isEmpty() && !column.textExample().isEmpty()
                        ? file.name() + " has the value '" + column.textExample() + "' there"
                        : remark;
            } else if (column != null) {
                storedTypes.putIfAbsent(file.typeBeforeStoring(column), file.name());
                storedForms |= column.forms();
            } else {
                file.writtenType(name).ifPresent(type -> storedTypes.putIfAbsent(type, file.name()));
            }
        }
        if (hasText && conversion == null) {
            forms = valueFormats.settle(name, forms);
        } else if (hasText) {
            valueFormats.checkOneCurrency(name);
        }
        SqlType textType = !hasText
                ? SqlType.NULL
                : conversion == null ? LexicalForm.typeOf(forms) : conversion.type(LexicalForm.NANOS.in(forms));
        SqlType type = textType;
        for (Map.Entry<SqlType, String> stored : storedTypes.entrySet()) {
            SqlType before = type;
            type = SqlType.common(before, stored.getKey())
                    .orElseThrow(() -> MillraceException.failure(
                            "the column '" + name + "' is " + stored.getKey() + " in " + stored.getValue() + ", but "
                                    + before + " in another file of its table. Declare one type under 'types'."));
        }
        if (type.hasNanos() && LexicalForm.DISTANT.in(forms | storedForms)) {
            String file = files.stream()
                    .filter(input -> LexicalForm.DISTANT.in(
                            input.column(name).map(FileColumn::forms).orElse(0)))
                    .map(InspectedFile::name)
                    .findFirst()
                    .orElse("a folder's name");
            throw MillraceException.failure(file + " has a time before 1678 or after 2261 in the column '" + name
                    + "', which a column with nanoseconds cannot hold. Correct it, or list it under 'missing'.");
        }
        textTypes.put(new Column(name, type, type.equals(SqlType.TEXT) ? remark : ""), textType);
    }
}
