package dev.millrace.internal.spark;

import dev.millrace.internal.base.files.Storage;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicInteger;

/** Makes some changes below a folder and then no more, not even to tidy up, as if its process had died. */
record CrashingStorage(String folder, AtomicInteger changesLeft) implements Storage {
    static final String CAUSE = "the process died";

    CrashingStorage(String folder, int changes) {
        this(folder, new AtomicInteger(changes));
    }

    private Storage changing(Path path) throws IOException {
        if (path.toString().startsWith(folder) && changesLeft.getAndDecrement() <= 0) {
            throw new IOException(CAUSE);
        }
        return LOCAL;
    }

    @Override
    public void create(Path path, Producer producer) throws IOException {
        changing(path).create(path, producer);
    }

    @Override
    public void createFolder(Path path) throws IOException {
        changing(path).createFolder(path);
    }

    @Override
    public void link(Path link, Path existing) throws IOException {
        LOCAL.link(link, existing);
    }

    @Override
    public void move(Path from, Path to) throws IOException {
        changing(to).move(from, to);
    }

    @Override
    public void remove(Path path) throws IOException {
        changing(path).remove(path);
    }

    @Override
    public void sync(Path path) throws IOException {
        LOCAL.sync(path);
    }
}
