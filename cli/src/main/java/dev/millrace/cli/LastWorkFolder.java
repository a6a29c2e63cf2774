package dev.millrace.cli;

import dev.millrace.internal.base.files.ContentHash;
import dev.millrace.internal.base.files.DurableFiles;
import dev.millrace.internal.base.files.PathsAndUrls;
import dev.millrace.internal.base.files.Storage;
import dev.millrace.internal.pipeline.PipelineFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/**
 * Remembers the {@code --work} of a pipeline's last run, so that {@code report} can find that run. The note is in the
 * user's cache, since {@code --work} is often given because the pipeline's own folder must not be written to.
 */
record LastWorkFolder(Path note) {
    /** Only the launcher knows the user's cache folder. */
    static final String CACHE_PROPERTY = "millrace.cache";

    static Optional<LastWorkFolder> of(Path pipeline) {
        String name = ContentHash.of(PipelineFile.realPath(pipeline).toString());
        return Optional.ofNullable(System.getProperty(CACHE_PROPERTY))
                .map(cache -> new LastWorkFolder(Path.of(cache, "work-folders", name)));
    }

    /** Nothing if the run used the default folder, or if its folder has been deleted. */
    Optional<String> load() {
        try {
            return Optional.of(Files.readString(note))
                    .filter(work -> PathsAndUrls.isUrl(work) || Files.isDirectory(Path.of(work)));
        } catch (IOException absent) {
            return Optional.empty();
        }
    }

    /** Parsing the location refuses a URL that holds a password. */
    void save(Optional<String> work) {
        Optional<String> absolute = work.map(
                location -> PathsAndUrls.parse(location).toAbsolutePath().toString());
        DurableFiles disk = new DurableFiles(Storage.LOCAL);
        try {
            if (absolute.isEmpty()) {
                disk.delete(note);
            } else if (!absolute.equals(load())) {
                disk.createFolders(DurableFiles.parent(note));
                disk.replace(note, absolute.get());
            }
        } catch (IOException unsaved) {
            // Only a report reads the note, so a run does not fail without it.
        }
    }
}
