package dev.millrace.internal.exec.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.internal.base.files.DurableFiles;
import dev.millrace.result.FreedSpace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** Frees the files of a work folder that nothing needs. It runs under the folder's lock, while no task does. */
record GarbageCollector(DurableFiles disk, Path manifests, Path blocks) {
    /** How a manifest names a file. */
    private static final Pattern FILE = Pattern.compile("\"file\":\"([0-9a-f-]{36}[.a-z]*)\"");

    /**
     * Removes the manifests that are not wanted, and then all that no manifest names: what crashed, failed or duplicate
     * attempts wrote. Manifests go first, so a crash in between leaves only more of the same.
     */
    FreedSpace sweep(Predicate<String> keyIsWanted) throws IOException {
        FreedSpace freed = new FreedSpace(0, 0);
        Set<String> named = new HashSet<>();
        for (Path manifest : DurableFiles.list(manifests)) {
            if (Files.isRegularFile(manifest)
                    && !DurableFiles.name(manifest).endsWith(DurableFiles.DRAFT)
                    && keyIsWanted.test(DurableFiles.name(manifest))) {
                FILE.matcher(new String(Files.readAllBytes(manifest), UTF_8))
                        .results()
                        .forEach(file -> named.add(file.group(1)));
            } else {
                freed = remove(manifest, freed);
            }
        }
        for (Path block : DurableFiles.list(blocks)) {
            freed = named.contains(DurableFiles.name(block)) ? freed : remove(block, freed);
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
