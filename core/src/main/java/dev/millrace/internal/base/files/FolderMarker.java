package dev.millrace.internal.base.files;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.gson.Gson;
import dev.millrace.error.MillraceException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Marks a folder as an output, and says who wrote it and what it holds. It is a file of its own, except on an object
 * store, where it is part of the {@link FolderManifest} so that it is committed with the parts.
 *
 * @param pipeline the pipeline file: its path from the folder, or its absolute path if the folder is remote
 * @param columns in the table's order, with those that name partitions
 */
public record FolderMarker(
        int version, @Nullable String pipeline, @Nullable String table, List<Field> columns) {
    /** A column, with its type as DuckDB spells it. */
    public record Field(String name, String type) {
        public Field {
            requireNonNull(name);
            requireNonNull(type);
        }
    }

    /** It is hidden, so readers of Parquet folders skip it. */
    public static final String NAME = ".millrace-output";

    /** Version 1 was an empty file. */
    static final FolderMarker EMPTY = new FolderMarker(1, null, null, List.of());

    private static final int VERSION = 2;
    private static final Gson JSON = new Gson();

    public FolderMarker {
        columns = List.copyOf(columns);
    }

    public FolderMarker(String pipeline, String table, List<Field> columns) {
        this(VERSION, pipeline, table, columns);
    }

    /** Whether a folder has a marker, even a damaged one. */
    public static boolean isIn(Path folder) {
        return Files.exists(folder.resolve(NAME)) || Files.exists(folder.resolve(FolderManifest.NAME));
    }

    public static Optional<FolderMarker> in(Path folder) throws IOException {
        Path file = folder.resolve(NAME);
        if (!Files.exists(file)) {
            return FolderManifest.in(folder).map(manifest -> requireNonNullElse(manifest.marker(), EMPTY));
        }
        String text = Files.readString(file);
        return Optional.of(
                text.isEmpty() ? EMPTY : parse(file, text, FolderMarker.class, marker -> marker.version == VERSION));
    }

    /** Parses the text of a marker or a manifest. */
    static <T> T parse(Path file, String text, Class<T> type, Predicate<T> hasKnownVersion) {
        try {
            return Optional.ofNullable(JSON.fromJson(text, type))
                    .filter(hasKnownVersion)
                    .orElseThrow();
        } catch (RuntimeException unreadable) {
            throw unreadable(file);
        }
    }

    /** The fault for a marker or a manifest that cannot be understood. */
    public static MillraceException unreadable(Path file) {
        return MillraceException.failure(
                file
                        + " is damaged, or is from a later version of Millrace. Upgrade, or remove the folder and write it again.");
    }

    public String json() {
        return JSON.toJson(this);
    }
}
