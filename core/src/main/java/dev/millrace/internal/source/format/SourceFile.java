package dev.millrace.internal.source.format;

import dev.millrace.internal.base.files.Compression;
import dev.millrace.internal.sql.DataFile;
import java.io.Serializable;
import java.util.Map;

/**
 * An input file, or a member of an archive, with the hash of its contents.
 *
 * @param sidecars the files that belong with it, by suffix
 */
public record SourceFile(DataFile file, long bytes, Compression compression, Map<String, DataFile> sidecars)
        implements Serializable {
    public SourceFile(DataFile file, long bytes, Map<String, DataFile> sidecars) {
        this(file, bytes, Compression.of(file.name()), sidecars);
    }
}
