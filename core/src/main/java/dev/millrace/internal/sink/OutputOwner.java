package dev.millrace.internal.sink;

import dev.millrace.internal.base.collect.Lists;
import dev.millrace.internal.base.files.DurableFiles;
import dev.millrace.internal.base.files.FolderMarker;
import dev.millrace.internal.base.files.FolderMarker.Field;
import dev.millrace.internal.base.files.RemoteFileSystem;
import dev.millrace.internal.sql.Column;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * The table that an output belongs to.
 *
 * @param pipeline the real path of the file that defines it. A Java program has such a path too, but no file is there
 */
public record OutputOwner(Path pipeline, String table) {
    FolderMarker marker(Path folder, List<Column> columns) {
        List<Field> fields = Lists.map(
                columns, column -> new Field(column.name(), column.type().name()));
        return new FolderMarker(pathFrom(folder), table, fields);
    }

    /**
     * Whether this pipeline wrote the marker of a folder. A folder inside the project moves with it, so the path between them
     * stays the same. One outside is left behind, and names the place where the pipeline was. It is still this one's if the
     * names of the file and the table agree, unless a different pipeline is in that place.
     */
    boolean wrote(FolderMarker marker, Path folder) throws IOException {
        String named = marker.pipeline();
        if (named == null || named.equals(pathFrom(folder))) {
            return true;
        }
        Path other = locate(marker, folder);
        return DurableFiles.name(other).equals(DurableFiles.name(pipeline))
                && table.equals(marker.table())
                && (!Files.isRegularFile(other)
                        || (Files.isRegularFile(pipeline) && Files.mismatch(other, pipeline) < 0));
    }

    /** Where the pipeline that a marker names would be on this machine. */
    Path locate(FolderMarker marker, Path folder) {
        return (RemoteFileSystem.has(folder) ? pipeline : folder)
                .resolve(String.valueOf(marker.pipeline()))
                .normalize();
    }

    private String pathFrom(Path folder) {
        return (RemoteFileSystem.has(folder) ? pipeline : folder.relativize(pipeline)).toString();
    }
}
