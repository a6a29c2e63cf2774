package dev.millrace.internal.source;

import dev.millrace.internal.base.files.DurableFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Tables whose log says which of their files count. As a plain folder, they would also give removed and uncommitted rows. */
enum LakehouseFormat {
    DELTA("a Delta table", "_delta_log", ""),
    HUDI("a Hudi table", ".hoodie", ""),
    ICEBERG("an Iceberg table", "metadata", "v?\\d.*\\.metadata\\.json(\\.gz)?|version-hint\\.text");

    private final String title;
    private final String logFolder;

    /** A pattern for a file that the log's folder must hold, if the folder's name alone is too common to tell. */
    private final String logFile;

    LakehouseFormat(String title, String logFolder, String logFile) {
        this.title = title;
        this.logFolder = logFolder;
        this.logFile = logFile;
    }

    /** The format of the table whose top folder this is, if any. */
    static Optional<LakehouseFormat> at(Path folder) throws IOException {
        for (LakehouseFormat format : values()) {
            Path log = folder.resolve(format.logFolder);
            if (Files.isDirectory(log) && (format.logFile.isEmpty() || format.holdsLogFile(log))) {
                return Optional.of(format);
            }
        }
        return Optional.empty();
    }

    /** The format of the table whose log holds this member of an archive, if any. */
    static Optional<LakehouseFormat> ofLogEntry(List<String> segments) {
        return Stream.of(values())
                .filter(format -> segments.contains(format.logFolder)
                        && (format.logFile.isEmpty() || format.isLogFile(segments.get(segments.size() - 1))))
                .findFirst();
    }

    private boolean holdsLogFile(Path log) throws IOException {
        return Files.isReadable(log)
                && DurableFiles.list(log).stream().map(DurableFiles::name).anyMatch(this::isLogFile);
    }

    private boolean isLogFile(String name) {
        return Pattern.matches(logFile, name);
    }

    /** The end of a sentence that starts as "sales is". */
    String refusal() {
        return title + ", which Millrace does not read: only its log says which of its files still count."
                + " Export its current rows to plain Parquet, and read that.";
    }
}
