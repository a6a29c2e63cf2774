package dev.millrace.internal.source.format;

import dev.millrace.internal.source.text.TextOptions;
import dev.millrace.internal.source.values.MissingValues;
import dev.millrace.internal.source.values.StrictCast;
import dev.millrace.internal.sql.Sql;
import java.io.Serializable;
import java.nio.charset.Charset;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The options of a {@code read} that bear on the rows of each file.
 *
 * @param declared the declared types, by each folded name that a file may have for a column
 * @param reject whether bad rows are set aside, rather than stopping the run
 * @param layer the layer to read, of several in one file
 * @param encoding the name of a charset, if the user gave one
 */
public record ReadOptions(
        Map<String, StrictCast> declared,
        MissingValues missing,
        boolean reject,
        TextOptions text,
        @Nullable String layer,
        @Nullable String encoding)
        implements Serializable {
    /** The type that is declared for a column, or null. */
    public @Nullable StrictCast declaredType(String column) {
        return declared.get(Sql.fold(column));
    }

    /** The options for a file that holds some dates as such, whatever the format of its text. */
    ReadOptions withDateCells() {
        Map<String, StrictCast> types = new TreeMap<>(declared);
        types.replaceAll((column, type) -> type.withFormat(type.format().withDateCells()));
        return new ReadOptions(types, missing, reject, text, layer, encoding);
    }

    public Optional<Charset> charset() {
        return Optional.ofNullable(encoding).map(Charset::forName);
    }
}
