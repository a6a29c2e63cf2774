package dev.millrace.internal.source.table;

import static java.util.Objects.requireNonNull;

import dev.millrace.internal.duckdb.TextRow;
import dev.millrace.internal.source.format.FileMetadata;
import dev.millrace.internal.source.format.ReadOptions;
import dev.millrace.internal.source.values.AmbiguousValue;
import dev.millrace.internal.source.values.LexicalForm;
import dev.millrace.internal.source.values.StrictCast;
import dev.millrace.internal.source.values.UnsafeIntegers;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.SqlType;
import dev.millrace.internal.sql.TimeSql;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Says which values of a table's files would be {@linkplain AmbiguousValue ambiguous}. */
record AmbiguityRules(MergedSchema schema, ReadOptions options, TimeSql times, boolean refusesRepeatedTimes) {
    private static final String SHORT_YEAR = "has a year from 50 to 68, which may be in either century. Give 'read' the"
            + " first of the hundred years that two digits stand for, as in 'first_year: 1950'";

    /** The ways in which a file's values may be ambiguous. */
    List<AmbiguousValue> of(InspectedFile file) {
        List<AmbiguousValue> ambiguities = new ArrayList<>();
        for (int i = 0; i < file.columns().size(); i++) {
            FileMetadata.FileColumn own = file.columns().get(i);
            if (file.needsParsing(own)) {
                Column column = schema.column(own.name());
                ambiguities.addAll(
                        textAmbiguities(i, column, file.declaredType(column.name()), ColumnSql.cell(i) + "::VARCHAR"));
            } else if (own.stored().isLocalTime() && refusesRepeatedTimes) {
                String condition = times.isRepeated(ColumnSql.cell(i), own.stored());
                ambiguities.add(new AmbiguousValue(i, own.name(), condition, times.repeatedTimeMessage()));
            }
            if ((LexicalForm.LONG.in(own.forms()) || UnsafeIntegers.mayBeIn(own.stored()))
                    && isInferredDouble(own.name())) {
                ambiguities.add(UnsafeIntegers.ambiguity(
                        i, own.name(), options.missing().trimmed(ColumnSql.cell(i) + "::VARCHAR")));
            }
        }
        return ambiguities;
    }

    private boolean isInferredDouble(String name) {
        return options.declaredType(name) == null && schema.column(name).type().equals(SqlType.DOUBLE);
    }

    private List<AmbiguousValue> textAmbiguities(
            int position, Column column, @Nullable StrictCast declared, String text) {
        boolean mayBeRepeated = refusesRepeatedTimes && schema.textType(column).isTimestamp();
        String trimmed = options.missing().trimmed(text);
        return ofText(position, column.name(), trimmed, declared, times, mayBeRepeated);
    }

    /** @param mayBeRepeated whether the text is read as a timestamp, and one that the clocks showed twice is refused */
    static List<AmbiguousValue> ofText(
            int position,
            String column,
            String trimmed,
            @Nullable StrictCast declared,
            TimeSql times,
            boolean mayBeRepeated) {
        Optional<StrictCast> conversion = Optional.ofNullable(declared);
        List<AmbiguousValue> ambiguities = new ArrayList<>();
        conversion
                .flatMap(type -> type.format().hasDoubtfulYear(trimmed))
                .ifPresent(condition -> ambiguities.add(new AmbiguousValue(position, column, condition, SHORT_YEAR)));
        if (mayBeRepeated) {
            conversion
                    .map(type -> type.isRepeated(trimmed, times))
                    .orElseGet(() -> Optional.of(times.isRepeatedText(trimmed)))
                    .ifPresent(condition -> ambiguities.add(
                            new AmbiguousValue(position, column, condition, times.repeatedTimeMessage())));
        }
        return ambiguities;
    }

    /** Fails if the name of a folder gives a column an ambiguous time, or an integer that would be rounded. */
    void checkFolders(Column column, FolderValues folders) {
        Map<String, InspectedFile> values = folders.of(column.name());
        if (values.isEmpty()) {
            return;
        }
        List<AmbiguousValue> ambiguities = textAmbiguities(0, column, options.declaredType(column.name()), "v");
        if (isInferredDouble(column.name())) {
            ambiguities.add(
                    UnsafeIntegers.ambiguity(0, column.name(), options.missing().trimmed("v")));
        }
        if (ambiguities.isEmpty()) {
            return;
        }
        List<TextRow> found = folders.database()
                .rows("SELECT v, " + AmbiguousValue.first(ambiguities) + " AS doubt FROM "
                        + FolderValues.asTable(values.keySet()) + " WHERE doubt IS NOT NULL LIMIT 1");
        if (!found.isEmpty()) {
            String value = found.get(0).text(0);
            String file = requireNonNull(values.get(value)).name();
            throw ambiguities.get((int) found.get(0).integer(1)).failure("the folder of " + file, value);
        }
    }
}
