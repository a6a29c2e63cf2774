package dev.millrace.internal.base.files;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Stream;

/** Changes to files that hold after a crash, made from those of a {@link Storage}. */
public record DurableFiles(Storage storage) implements Serializable {
    /** Ends the name of a file that has not been renamed into place yet. */
    public static final String DRAFT = ".draft";

    /** Writes a new file and makes its contents durable. Its name is not, until its folder is synced. */
    public void write(Path file, Storage.Producer producer) throws IOException {
        storage.create(file, producer);
        storage.sync(file);
    }

    /** Renames in one durable step, replacing any file at {@code to}. */
    public void rename(Path from, Path to) throws IOException {
        storage.move(from, to);
        storage.sync(parent(to));
    }

    /** Replaces a file so that a reader finds all of the old text or all of the new. */
    public void replace(Path file, String text) throws IOException {
        Path draft = file.resolveSibling(UUID.randomUUID() + DRAFT);
        write(draft, () -> Files.writeString(draft, text));
        rename(draft, file);
    }

    /** Creates a folder and those above it, durably. */
    public void createFolders(Path folder) throws IOException {
        if (!Files.isDirectory(folder)) {
            createFolders(parent(folder));
            storage.createFolder(folder);
            storage.sync(parent(folder));
        }
    }

    /** Deletes a file or a folder with all that is in it, if it exists. Links are not followed. */
    public void delete(Path path) throws IOException {
        if (Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)) {
            for (Path child : list(path)) {
                delete(child);
            }
        }
        if (Files.exists(path, LinkOption.NOFOLLOW_LINKS)) {
            storage.remove(path);
        }
    }

    /** The files and folders directly in a folder, sorted by name. */
    public static List<Path> list(Path folder) throws IOException {
        try (Stream<Path> children = Files.list(folder)) {
            return children.sorted().toList();
        }
    }

    /** The files at any depth below a folder, sorted by name. */
    public static List<Path> filesBelow(Path folder) throws IOException {
        List<Path> files = new ArrayList<>();
        for (Path child : list(folder)) {
            files.addAll(Files.isDirectory(child, LinkOption.NOFOLLOW_LINKS) ? filesBelow(child) : List.of(child));
        }
        return files;
    }

    /** A string that changes whenever the file does. */
    public static String stamp(Path file) throws IOException {
        Optional<RemoteFileSystem> remote = RemoteFileSystem.of(file);
        if (remote.isPresent()) {
            return remote.get().stamp(file);
        }
        return new TreeMap<>(Files.readAttributes(file, "unix:size,lastModifiedTime,ctime,ino"))
                .values()
                .toString();
    }

    /** Whoever could not read the old file or folder, if there is one, cannot read its draft. */
    public static void copyPermissions(Path old, Path draft) throws IOException {
        if (!Files.exists(old)) {
            return;
        }
        Optional<RemoteFileSystem> remote = RemoteFileSystem.of(old);
        if (remote.isPresent()) {
            remote.get().copyPermissions(old, draft);
        } else {
            Files.setPosixFilePermissions(draft, Files.getPosixFilePermissions(old));
        }
    }

    public static Path parent(Path path) {
        return requireNonNull(path.toAbsolutePath().getParent());
    }

    public static String name(Path path) {
        return String.valueOf(path.getFileName());
    }
}
