package dev.millrace.internal.exec.store;

import dev.millrace.internal.base.files.DurableFiles;
import dev.millrace.result.FreedSpace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** Frees the files of a work folder that nothing needs. It runs under the folder's lock, while no task does. */
record GarbageCollector(DurableFiles disk, Path manifests, Path blocks) {
    /**
     * Removes the manifests that are unwanted or unreadable, and then every file that no manifest lists: what crashed, failed or duplicate
     * attempts wrote. Manifests go first, so a crash in between leaves only more of the same.
     */
    FreedSpace sweep(Predicate<String> keyIsWanted) throws IOException {
        FreedSpace freed = new FreedSpace(0, 0);
        Set<String> listed = new HashSet<>();
        for (Path manifest : DurableFiles.list(manifests)) {
            String key = DurableFiles.name(manifest);
            boolean isWanted =
                    Files.isRegularFile(manifest) && !key.endsWith(DurableFiles.DRAFT) && keyIsWanted.test(key);
            Optional<Manifest> kept = isWanted ? Manifest.read(manifest) : Optional.empty();
            if (kept.isPresent()) {
                kept.get().files().forEach(entry -> listed.add(entry.file()));
            } else {
                freed = remove(manifest, freed);
            }
        }
        for (Path block : DurableFiles.list(blocks)) {
            freed = listed.contains(DurableFiles.name(block)) ? freed : remove(block, freed);
        }
        return freed;
    }

    private FreedSpace remove(Path path, FreedSpace before) throws IOException {
        FreedSpace after = before;
        for (Path file : Files.isDirectory(path) ? DurableFiles.filesBelow(path) : List.of(path)) {
            after = new FreedSpace(after.files() + 1, after.bytes() + Files.size(file));
        }
        disk.delete(path);
        return after;
    }
}
