package dev.millrace.cli;

import dev.millrace.internal.sql.Column;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/**
 * The data that {@code init} was given.
 *
 * @param path from the pipeline's folder
 * @param settings further keys of its {@code read}
 * @param otherNames the {@code columns} of its {@code read}
 * @param types those that the user has declared, by column
 */
record InitInput(
        String path, Map<String, String> settings, Map<String, List<String>> otherNames, Map<String, String> types) {
    /** A name for its table, which needs no quotes in YAML or in a shell. */
    String table() {
        String name = path.substring(path.lastIndexOf('/') + 1)
                .replaceFirst("(?s)\\..*", "")
                .toLowerCase(Locale.ROOT)
                .replaceAll("[^\\p{L}\\d]+", "_")
                .replaceAll("^[_\\d]+|_$", "");
        return name.isEmpty() || name.length() > 40 ? "data" : name;
    }

    Optional<String> declaredType(Column column) {
        return types.entrySet().stream()
                .filter(declared -> column.isNamed(declared.getKey().strip()))
                .map(Map.Entry::getValue)
                .reduce((earlier, later) -> later);
    }
}
