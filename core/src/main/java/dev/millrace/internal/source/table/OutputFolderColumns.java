package dev.millrace.internal.source.table;

import dev.millrace.error.MillraceException;
import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.base.files.DurableFiles;
import dev.millrace.internal.base.files.FolderMarker;
import dev.millrace.internal.sink.PartFolder;
import dev.millrace.internal.sql.Column;
import dev.millrace.internal.sql.SqlType;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** Finds the columns that the marker of an output folder records for the parts in it. Each marker is read once. */
public final class OutputFolderColumns {
    private final Map<Path, List<Column>> byFolder = new HashMap<>();

    /** They are empty for any file that is not a part of an output. */
    public List<Column> of(Path file) {
        try {
            return PartFolder.hashOf(file).isPresent() ? in(DurableFiles.parent(file)) : List.of();
        } catch (IOException e) {
            throw MillraceException.cannot("read the marker of the folder of " + file, e);
        }
    }

    private List<Column> in(Path folder) throws IOException {
        List<Column> columns = byFolder.get(folder);
        if (columns == null) {
            Optional<FolderMarker> marker = FolderMarker.in(folder);
            columns = marker.isPresent()
                    ? columns(marker.get(), folder)
                    : DurableFiles.name(folder).contains("=") ? in(DurableFiles.parent(folder)) : List.of();
            byFolder.put(folder, columns);
        }
        return columns;
    }

    private static List<Column> columns(FolderMarker marker, Path folder) {
        Supplier<MillraceException> damaged = () -> FolderMarker.unreadable(folder.resolve(FolderMarker.NAME));
        return Lists.map(
                marker.columns(),
                field -> new Column(field.name(), SqlType.parse(field.type()).orElseThrow(damaged)));
    }

    /** SQL for the value that the name of a folder stands for. A time has an offset there, even if its type has none. */
    static String fromFolder(String text, SqlType type) {
        return type.cast(type.isLocalTime() ? "regexp_replace(" + text + ", '(Z|[-+]\\d\\d:[\\d:]+)$', '')" : text);
    }

    /** The type that a part's column had before Parquet stored it as another. A part from elsewhere keeps its own. */
    static SqlType beforeStoring(SqlType written, SqlType stored) {
        boolean becameText = stored.equals(SqlType.TEXT)
                && (written.isText() || written.name().equals("BIT"));
        return becameText || (written.stored().equals(stored) && !written.isGeometry()) ? written : stored;
    }
}
