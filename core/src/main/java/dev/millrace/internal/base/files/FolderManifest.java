package dev.millrace.internal.base.files;

import com.google.gson.Gson;
import dev.millrace.internal.base.collect.Lists;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The files that make up an output folder on an object store. Any others in it are on their way in or out.
 *
 * @param parts the stamp of each, by its path from the folder
 * @param marker absent in version 1
 */
public record FolderManifest(
        int version, Map<String, String> parts, @Nullable FolderMarker marker) {
    /** Readers of Parquet folders skip a name that starts like this. */
    public static final String NAME = "_millrace-manifest.json";

    private static final int VERSION = 2;
    private static final Gson JSON = new Gson();

    public FolderManifest {
        parts = new TreeMap<>(parts);
    }

    public FolderManifest(Map<String, String> parts, @Nullable FolderMarker marker) {
        this(VERSION, parts, marker);
    }

    public static Optional<FolderManifest> in(Path folder) throws IOException {
        Path file = folder.resolve(NAME);
        if (!Files.exists(file)) {
            return Optional.empty();
        }
        Predicate<FolderManifest> isKnown = manifest -> manifest.version >= 1 && manifest.version <= VERSION;
        return Optional.of(FolderMarker.parse(file, Files.readString(file), FolderManifest.class, isKnown));
    }

    /** The committed files below a folder, if it is an output on an object store or a partition of one. */
    public static Optional<List<Path>> filesBelow(Path folder) throws IOException {
        for (Path output = folder; RemoteFileSystem.isObjectStore(output); output = DurableFiles.parent(output)) {
            Optional<FolderManifest> manifest = in(output);
            if (manifest.isPresent()) {
                List<Path> files = Lists.map(manifest.get().parts.keySet(), output::resolve);
                return Optional.of(Lists.filter(files, file -> file.startsWith(folder)));
            }
            if (!DurableFiles.name(output).contains("=")) {
                break;
            }
        }
        return Optional.empty();
    }

    /** Makes this the manifest of a folder. It is drafted in another, so that no draft is left in the output. */
    public void commit(Path folder, Path draft, DurableFiles disk) throws IOException {
        Path file = draft.resolve(NAME + DurableFiles.DRAFT);
        disk.write(file, () -> Files.writeString(file, JSON.toJson(this)));
        disk.rename(file, folder.resolve(NAME));
    }
}
