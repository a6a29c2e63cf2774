package dev.millrace.internal.hadoop;

import dev.millrace.internal.base.files.Lock;
import dev.millrace.internal.base.files.RemoteFileSystem;
import java.io.IOException;
import java.nio.file.FileStore;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.nio.file.WatchService;
import java.nio.file.attribute.UserPrincipalLookupService;
import java.nio.file.spi.FileSystemProvider;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.EtagSource;
import org.apache.hadoop.fs.FileChecksum;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.hdfs.protocol.HdfsFileStatus;

/** One Hadoop file system, such as a cluster's HDFS or a bucket. */
final class HadoopNioFileSystem extends java.nio.file.FileSystem implements RemoteFileSystem {
    /**
     * The schemes that rename folders atomically. Hadoop cannot be asked, so any other gets the commit protocol of an
     * object store, which is safe everywhere.
     */
    private static final Set<String> RENAME_FOLDERS = Set.of("hdfs", "webhdfs", "swebhdfs");

    private final FileSystem files;
    private final Configuration configuration;
    private final String address;
    private final String identity;
    private final FileSystemProvider provider = new HadoopFileSystemProvider(this);
    private final Set<LeaseLock> leases = ConcurrentHashMap.newKeySet();

    private HadoopNioFileSystem(FileSystem files, Configuration configuration) {
        this.configuration = configuration;
        this.files = files;
        this.address = scheme() + "://" + Objects.toString(files.getUri().getAuthority(), "");
        this.identity = renamesFolders() ? files.getCanonicalServiceName() : address;
    }

    /** @param authority empty for the default file system */
    static HadoopNioFileSystem open(String scheme, String authority, Configuration configuration) {
        try {
            return new HadoopNioFileSystem(
                    new org.apache.hadoop.fs.Path(scheme, authority.isEmpty() ? null : authority, "/")
                            .getFileSystem(configuration),
                    configuration);
        } catch (IOException | RuntimeException | LinkageError fault) {
            throw HadoopErrors.explain(scheme + "://" + authority + "/", fault);
        }
    }

    interface Operation<T> {
        T on(FileSystem files, org.apache.hadoop.fs.Path path) throws IOException;
    }

    <T> T call(Path path, Operation<T> call) throws IOException {
        org.apache.hadoop.fs.Path hadoopPath =
                new org.apache.hadoop.fs.Path(scheme(), files.getUri().getAuthority(), ((HadoopPath) path).inStore());
        return HadoopErrors.translating(path, () -> call.on(files, hadoopPath));
    }

    /** Runs an operation that writes. It fails if the process has paused for so long that it has lost a lease. */
    <T> T change(Path path, Operation<T> call) throws IOException {
        for (LeaseLock lease : leases) {
            lease.confirm();
        }
        return call(path, call);
    }

    Set<LeaseLock> leases() {
        return leases;
    }

    Configuration configuration() {
        return configuration;
    }

    String scheme() {
        return files.getUri().getScheme();
    }

    String address() {
        return address;
    }

    /** The same for every spelling of its address, such as with and without the usual port. */
    String identity() {
        return identity;
    }

    @Override
    public boolean renamesFolders() {
        return RENAME_FOLDERS.contains(scheme());
    }

    @Override
    public String stamp(Path file) throws IOException {
        return stamp(call(file, FileSystem::getFileStatus));
    }

    private static String stamp(FileStatus status) {
        String inode = status instanceof HdfsFileStatus file ? Long.toString(file.getFileId()) : "";
        return status.getLen() + " " + etag(status).orElse(status.getModificationTime() + " " + inode);
    }

    private static Optional<String> etag(FileStatus status) {
        return Optional.ofNullable(status instanceof EtagSource source ? source.getEtag() : null)
                .filter(etag -> !etag.isEmpty());
    }

    @Override
    public String version(Path file) throws IOException {
        FileStatus status = call(file, FileSystem::getFileStatus);
        // HDFS keeps a checksum of each chunk, so a file that is put again with the same contents reruns nothing.
        FileChecksum checksum = etag(status).isPresent() ? null : call(file, FileSystem::getFileChecksum);
        return checksum == null ? stamp(status) : status.getLen() + " " + checksum;
    }

    @Override
    public Optional<Lock> lock(Path path) throws IOException {
        return LeaseLock.take(this, path);
    }

    @Override
    public void copyPermissions(Path from, Path to) throws IOException {
        FileStatus old = call(from, FileSystem::getFileStatus);
        change(to, (store, path) -> {
            store.setPermission(path, old.getPermission());
            return true;
        });
    }

    @Override
    public Path getPath(String first, String... more) {
        return new HadoopPath(this, Path.of(first, more));
    }

    @Override
    public FileSystemProvider provider() {
        return provider;
    }

    @Override
    public Iterable<Path> getRootDirectories() {
        return List.of(getPath("/"));
    }

    @Override
    public String getSeparator() {
        return "/";
    }

    @Override
    public Set<String> supportedFileAttributeViews() {
        return Set.of("basic");
    }

    @Override
    public boolean isOpen() {
        return true;
    }

    @Override
    public boolean isReadOnly() {
        return false;
    }

    /** Hadoop shares its file systems with the rest of the application, and closes them itself. */
    @Override
    public void close() {
        throw new UnsupportedOperationException();
    }

    @Override
    public Iterable<FileStore> getFileStores() {
        throw new UnsupportedOperationException();
    }

    @Override
    public PathMatcher getPathMatcher(String pattern) {
        throw new UnsupportedOperationException();
    }

    @Override
    public UserPrincipalLookupService getUserPrincipalLookupService() {
        throw new UnsupportedOperationException();
    }

    @Override
    public WatchService newWatchService() {
        throw new UnsupportedOperationException();
    }
}
