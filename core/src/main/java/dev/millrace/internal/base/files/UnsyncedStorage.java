package dev.millrace.internal.base.files;

import java.io.IOException;
import java.nio.file.Path;

/** A storage in which nothing below one folder need survive a crash, so that it is never synced. */
public record UnsyncedStorage(Storage storage, String folder) implements Storage {
    @Override
    public void create(Path path, Producer producer) throws IOException {
        storage.create(path, producer);
    }

    @Override
    public void createFolder(Path path) throws IOException {
        storage.createFolder(path);
    }

    /** A link takes a file out of the folder, into an output that must survive. */
    @Override
    public void link(Path link, Path existing) throws IOException {
        storage.link(link, existing);
        sync(link);
    }

    @Override
    public void move(Path from, Path to) throws IOException {
        storage.move(from, to);
    }

    @Override
    public void remove(Path path) throws IOException {
        storage.remove(path);
    }

    @Override
    public void sync(Path path) throws IOException {
        if (!path.startsWith(folder)) {
            storage.sync(path);
        }
    }
}
