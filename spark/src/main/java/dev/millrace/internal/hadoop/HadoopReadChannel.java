package dev.millrace.internal.hadoop;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.NonWritableChannelException;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Path;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.util.functional.FutureIO;

/** Reads a file, from any place in it, into buffers that have arrays. */
final class HadoopReadChannel implements SeekableByteChannel {
    private final Path path;
    private final FSDataInputStream bytes;
    private final long size;
    private long position;
    private boolean open = true;

    HadoopReadChannel(HadoopNioFileSystem store, Path path) throws IOException {
        FileStatus status = store.call(path, FileSystem::getFileStatus);
        this.path = path;
        this.size = status.getLen();
        this.bytes = store.call(
                path,
                (files, file) -> FutureIO.awaitFuture(
                        files.openFile(file).withFileStatus(status).build()));
    }

    @Override
    public int read(ByteBuffer into) throws IOException {
        if (position >= size) {
            return -1;
        }
        int count = HadoopErrors.translating(path, () -> {
            bytes.seek(position);
            return bytes.read(into.array(), into.arrayOffset() + into.position(), (int)
                    Math.min(into.remaining(), size - position));
        });
        if (count < 0) {
            throw new IOException("it became shorter while it was being read");
        }
        position += count;
        into.position(into.position() + count);
        return count;
    }

    @Override
    public long position() {
        return position;
    }

    @Override
    public SeekableByteChannel position(long next) {
        position = next;
        return this;
    }

    @Override
    public long size() {
        return size;
    }

    @Override
    public int write(ByteBuffer from) {
        throw new NonWritableChannelException();
    }

    @Override
    public SeekableByteChannel truncate(long length) {
        throw new NonWritableChannelException();
    }

    @Override
    public boolean isOpen() {
        return open;
    }

    @Override
    public void close() throws IOException {
        open = false;
        bytes.close();
    }
}
