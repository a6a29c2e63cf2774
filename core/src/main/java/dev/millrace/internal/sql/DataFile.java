package dev.millrace.internal.sql;

import dev.millrace.internal.base.files.PathsAndUrls;
import java.io.Serializable;
import java.nio.file.Path;

/**
 * A file that a task reads or has written. Only its hash enters a task's key.
 *
 * @param name what the user knows it by: an input's path from the pipeline's folder, or the stage that made it
 */
public record DataFile(String location, String hash, String name) implements Serializable {
    public Path path() {
        return PathsAndUrls.parse(location);
    }
}
