package dev.millrace.internal.udf.code;

import dev.millrace.error.MillraceException;
import dev.millrace.internal.base.files.DurableFiles;
import dev.millrace.internal.base.files.RemoteFileSystem;
import dev.millrace.internal.base.files.Storage;
import dev.millrace.internal.base.files.TemporaryFolder;
import dev.millrace.internal.sql.DataFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The user's code and its files on this machine. Copies of remote ones last as long as the process, as its classes do. */
final class LocalCodeFiles {
    private static final Map<List<String>, Path> COPIES = new HashMap<>();
    private static @Nullable TemporaryFolder folder;

    private LocalCodeFiles() {}

    static Path path(DataFile file) {
        return RemoteFileSystem.has(file.path()) ? copy(file) : file.path();
    }

    private static synchronized Path copy(DataFile file) {
        String name = DurableFiles.name(file.path());
        return COPIES.computeIfAbsent(List.of(file.hash(), name), unused -> {
            try {
                Path own = Files.createTempDirectory(folder(), "code");
                return Files.copy(file.path(), own.resolve(name));
            } catch (IOException e) {
                throw MillraceException.cannot("fetch " + file.name(), e);
            }
        });
    }

    private static Path folder() {
        if (folder == null) {
            folder = TemporaryFolder.open(new DurableFiles(Storage.LOCAL));
        }
        return folder.path();
    }
}
