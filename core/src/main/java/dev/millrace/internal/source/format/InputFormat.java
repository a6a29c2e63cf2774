package dev.millrace.internal.source.format;

import dev.millrace.internal.exec.TaskContext;
import dev.millrace.internal.plan.PlanningContext;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;

/**
 * A file format that can be read. An implementation is a record or an enum, since it is part of a task's key, and is listed in
 * {@code InputFormats}. Its rows reach DuckDB in one of two ways: as cells of text ({@link TextFormat}), or as Parquet, which is
 * the file itself or a copy ({@link ParquetInspector}).
 */
public interface InputFormat extends Serializable {
    /** The options of {@code read} that only some formats take. */
    enum Option {
        /** The keys {@code delimiter}, {@code quote} and {@code escape}. */
        DIALECT,
        SKIP,
        SHEET,
        DECIMAL,
        ENCODING,
        LAYER
    }

    /** The suffixes that select it, in lower case. The first, without its dot, is also its name under {@code format}. */
    List<String> suffixes();

    boolean takes(Option option);

    /** Finds the columns of a file and checks its rows, inside a task. A bad row fails the task, unless such rows are rejected. */
    FileMetadata inspect(TaskContext context, FileInspection file);

    /** Whether a column may have both text and cells that are dates already, to which a declared format does not apply. */
    default boolean hasDateCells() {
        return false;
    }

    /** Whether the suffix of a compression may follow its own. */
    default boolean mayBeCompressed() {
        return false;
    }

    /**
     * The suffixes of the files that belong with a file of this format. One that starts with a dot replaces the file's own. Any
     * other follows it, and is that of a journal.
     */
    default List<String> sidecars() {
        return List.of();
    }

    /** The format of a zip archive that holds such a file, if the archive is read in place rather than unpacked. */
    default Optional<InputFormat> inArchive() {
        return Optional.empty();
    }

    /** Whether it prescribes that the outer rings of polygons wind clockwise, rather than counterclockwise. */
    default boolean windsClockwise() {
        return false;
    }

    /** The format that the start of a file shows, where several share a suffix. */
    default InputFormat detect(FileInspection file) {
        return this;
    }

    /** This format, set to read the sheet of a name, if its files have sheets. */
    default InputFormat withSheet(String name) {
        return this;
    }

    /** This format, set to read a file of some size in pieces that suit the size of blocks. */
    default InputFormat sizedFor(long fileBytes, long blockRows) {
        return this;
    }

    /** The metadata of all of a table's files, with that of this format's files corrected by what the others have shown. */
    default List<FileMetadata> reconcile(
            PlanningContext planning, List<FileInspection> files, List<FileMetadata> metadata) {
        return metadata;
    }
}
