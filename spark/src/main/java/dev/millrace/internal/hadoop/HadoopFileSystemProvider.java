package dev.millrace.internal.hadoop;

import dev.millrace.internal.base.files.RemoteFileSystem;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.AccessMode;
import java.nio.file.CopyOption;
import java.nio.file.DirectoryStream;
import java.nio.file.FileStore;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.FileAttributeView;
import java.nio.file.spi.FileSystemProvider;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.fs.CommonPathCapabilities;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.fs.Options;
import org.jspecify.annotations.Nullable;

/** Implements the operations of {@code Files} that Millrace uses, on one Hadoop file system. */
final class HadoopFileSystemProvider extends FileSystemProvider {
    private final HadoopNioFileSystem store;

    HadoopFileSystemProvider(HadoopNioFileSystem store) {
        this.store = store;
    }

    @Override
    public SeekableByteChannel newByteChannel(Path path, Set<? extends OpenOption> options, FileAttribute<?>... unused)
            throws IOException {
        return options.contains(StandardOpenOption.WRITE)
                ? new HadoopWriteChannel(store, path, !options.contains(StandardOpenOption.CREATE_NEW))
                : new HadoopReadChannel(store, path);
    }

    @Override
    public DirectoryStream<Path> newDirectoryStream(Path folder, DirectoryStream.Filter<? super Path> filter)
            throws IOException {
        List<Path> children = new ArrayList<>();
        for (FileStatus status : store.<FileStatus[]>call(folder, FileSystem::listStatus)) {
            Path child = ((HadoopPath) folder).child(status);
            if (filter.accept(child)) {
                children.add(child);
            }
        }
        return new DirectoryStream<>() {
            @Override
            public Iterator<Path> iterator() {
                return children.iterator();
            }

            @Override
            public void close() {}
        };
    }

    @Override
    public void createDirectory(Path folder, FileAttribute<?>... unused) throws IOException {
        store.change(folder, FileSystem::mkdirs);
    }

    @Override
    public void delete(Path path) throws IOException {
        if (!store.change(path, (files, hadoopPath) -> files.delete(hadoopPath, false))) {
            throw new NoSuchFileException(path.toString());
        }
    }

    @Override
    public void copy(Path source, Path target, CopyOption... options) throws IOException {
        try (InputStream bytes = Files.newInputStream(source)) {
            Files.copy(bytes, target, options);
        }
    }

    /** Replaces any file at the target. On HDFS and S3 a reader finds the old or the new; elsewhere it may find neither. */
    @Override
    @SuppressWarnings("deprecation") // the rename that overwrites has no other public way in
    public void move(Path source, Path target, CopyOption... options) throws IOException {
        org.apache.hadoop.fs.Path from = store.call(source, (files, hadoopPath) -> hadoopPath);
        boolean overwritesWhole = RemoteFileSystem.isObjectStore(target)
                && Files.exists(target)
                && store.call(
                        target, (files, to) -> files.hasPathCapability(to, CommonPathCapabilities.ABORTABLE_STREAM));
        if (overwritesWhole) {
            overwrite(source, target);
            delete(source);
        } else {
            store.change(target, (files, to) -> {
                FileUtil.rename(files, from, to, Options.Rename.OVERWRITE);
                return true;
            });
        }
    }

    /** S3's rename would delete the old file first, but an upload takes its place only on closing. */
    private void overwrite(Path source, Path target) throws IOException {
        try (InputStream bytes = Files.newInputStream(source)) {
            FSDataOutputStream upload = store.change(target, (files, to) -> files.create(to, true));
            try {
                HadoopErrors.translating(target, () -> bytes.transferTo(upload));
                store.change(target, (files, to) -> {
                    upload.close();
                    return true;
                });
            } finally {
                upload.abort();
            }
        }
    }

    @Override
    public void checkAccess(Path path, AccessMode... unused) throws IOException {
        store.call(path, FileSystem::getFileStatus);
    }

    @Override
    public <A extends BasicFileAttributes> A readAttributes(Path path, Class<A> type, LinkOption... unused)
            throws IOException {
        if (type != BasicFileAttributes.class) {
            throw new UnsupportedOperationException();
        }
        FileStatus listed = ((HadoopPath) path).listed();
        return type.cast(
                new HadoopFileAttributes(listed == null ? store.call(path, FileSystem::getFileStatus) : listed));
    }

    @Override
    public boolean isSameFile(Path path, Path other) {
        return path.equals(other);
    }

    @Override
    public String getScheme() {
        return store.scheme();
    }

    @Override
    public <V extends FileAttributeView> @Nullable V getFileAttributeView(
            Path path, Class<V> type, LinkOption... unused) {
        return null;
    }

    @Override
    public Map<String, Object> readAttributes(Path path, String names, LinkOption... unused) {
        throw new UnsupportedOperationException();
    }

    @Override
    public void setAttribute(Path path, String name, Object value, LinkOption... unused) {
        throw new UnsupportedOperationException();
    }

    @Override
    public boolean isHidden(Path path) {
        throw new UnsupportedOperationException();
    }

    @Override
    public FileStore getFileStore(Path path) {
        throw new UnsupportedOperationException();
    }

    @Override
    public java.nio.file.FileSystem newFileSystem(URI uri, Map<String, ?> settings) {
        throw new UnsupportedOperationException();
    }

    @Override
    public java.nio.file.FileSystem getFileSystem(URI uri) {
        throw new UnsupportedOperationException();
    }

    @Override
    public Path getPath(URI uri) {
        throw new UnsupportedOperationException();
    }
}
