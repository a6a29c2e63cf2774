package dev.millrace.internal.hadoop;

import java.net.URI;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.ProviderMismatchException;
import java.nio.file.WatchEvent;
import java.nio.file.WatchKey;
import java.nio.file.WatchService;
import org.apache.hadoop.fs.FileStatus;
import org.jspecify.annotations.Nullable;

/**
 * A path in a Hadoop file system. An absolute one prints as a URL.
 *
 * @param names a local path with the same spelling, which does the parsing
 * @param listed its status from a directory listing, if it came from one, which saves a remote call
 */
record HadoopPath(
        HadoopNioFileSystem store, Path names, @Nullable FileStatus listed) implements Path {
    HadoopPath(HadoopNioFileSystem store, Path names) {
        this(store, names, null);
    }

    HadoopPath child(FileStatus status) {
        return new HadoopPath(store, names.resolve(status.getPath().getName()), status);
    }

    String inStore() {
        return names.getFileSystem().getPath("/").resolve(names).toString();
    }

    private Path with(Path other) {
        return new HadoopPath(store, other);
    }

    private @Nullable Path withNullable(@Nullable Path other) {
        return other == null ? null : with(other);
    }

    private boolean sharesStoreWith(Object other) {
        return other instanceof HadoopPath path && path.store.identity().equals(store.identity());
    }

    private static Path namesOf(Path path) {
        if (path instanceof HadoopPath hadoopPath) {
            return hadoopPath.names;
        }
        throw new ProviderMismatchException();
    }

    @Override
    public HadoopNioFileSystem getFileSystem() {
        return store;
    }

    @Override
    public boolean isAbsolute() {
        return names.isAbsolute();
    }

    @Override
    public @Nullable Path getRoot() {
        return withNullable(names.getRoot());
    }

    @Override
    public @Nullable Path getFileName() {
        return withNullable(names.getFileName());
    }

    @Override
    public @Nullable Path getParent() {
        return withNullable(names.getParent());
    }

    @Override
    public int getNameCount() {
        return names.getNameCount();
    }

    @Override
    public Path getName(int index) {
        return with(names.getName(index));
    }

    @Override
    public Path subpath(int begin, int end) {
        return with(names.subpath(begin, end));
    }

    @Override
    public boolean startsWith(Path other) {
        return sharesStoreWith(other) && names.startsWith(namesOf(other));
    }

    @Override
    public boolean endsWith(Path other) {
        return sharesStoreWith(other) && names.endsWith(namesOf(other));
    }

    @Override
    public Path normalize() {
        return with(names.normalize());
    }

    @Override
    public Path resolve(Path other) {
        return with(names.resolve(namesOf(other)));
    }

    @Override
    public Path relativize(Path other) {
        return with(names.relativize(namesOf(other)));
    }

    @Override
    public Path toAbsolutePath() {
        return store.getPath(inStore());
    }

    /** Hadoop's links are switched off. */
    @Override
    public Path toRealPath(LinkOption... options) {
        return toAbsolutePath().normalize();
    }

    @Override
    public URI toUri() {
        return new org.apache.hadoop.fs.Path(store.address() + inStore()).toUri();
    }

    @Override
    public WatchKey register(WatchService watcher, WatchEvent.Kind<?>[] events, WatchEvent.Modifier... modifiers) {
        throw new UnsupportedOperationException();
    }

    @Override
    public int compareTo(Path other) {
        return sharesStoreWith(other)
                ? names.compareTo(namesOf(other))
                : toString().compareTo(other.toString());
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof HadoopPath path && sharesStoreWith(path) && names.equals(path.names);
    }

    @Override
    public int hashCode() {
        return names.hashCode();
    }

    @Override
    public String toString() {
        return (isAbsolute() ? store.address() : "") + names;
    }
}
