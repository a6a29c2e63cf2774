package dev.millrace.files;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;

/** Changes to files that hold after a crash. DuckDB never syncs what it writes. */
public final class Disk {
    private Disk() {}

    /** Makes a file's contents, or a folder's list of names, durable. */
    public static void sync(Path path) throws IOException {
        try (FileChannel channel = FileChannel.open(path, StandardOpenOption.READ)) {
            channel.force(true);
        }
    }

    /** Renames in one durable step, replacing any file at {@code to}. */
    public static void rename(Path from, Path to) throws IOException {
        Files.move(from, to, StandardCopyOption.ATOMIC_MOVE);
        sync(parent(to));
    }

    /** Replaces a file so that a reader finds all of the old text or all of the new. */
    public static void replace(Path file, String text) throws IOException {
        Path draft = file.resolveSibling(UUID.randomUUID() + ".draft");
        Files.writeString(draft, text);
        sync(draft);
        rename(draft, file);
    }

    /** Deletes a file or a folder with all that is in it, if it exists. Links are not followed. */
    public static void delete(Path path) throws IOException {
        if (Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)) {
            for (Path child : list(path)) {
                delete(child);
            }
        }
        Files.deleteIfExists(path);
    }

    /** What is directly in a folder, by name. */
    public static List<Path> list(Path folder) throws IOException {
        try (Stream<Path> children = Files.list(folder)) {
            return children.sorted().toList();
        }
    }

    /** All that is below a folder, except folders, by name. */
    public static List<Path> filesBelow(Path folder) throws IOException {
        List<Path> files = new ArrayList<>();
        for (Path child : list(folder)) {
            files.addAll(Files.isDirectory(child, LinkOption.NOFOLLOW_LINKS) ? filesBelow(child) : List.of(child));
        }
        return files;
    }

    public static Path parent(Path path) {
        return requireNonNull(path.toAbsolutePath().getParent());
    }

    public static String name(Path path) {
        return String.valueOf(path.getFileName());
    }
}
