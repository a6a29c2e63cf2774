package dev.millrace.internal.base.files;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.SeekableByteChannel;
import java.nio.channels.WritableByteChannel;

/** The bytes [start, end) of a file. */
record ByteRange(long start, long end) {
    private static final int BUFFER_BYTES = 1 << 20;

    void copy(SeekableByteChannel source, WritableByteChannel target) throws IOException {
        for (long at = start; at < end; ) {
            long copied = source instanceof FileChannel file
                    ? file.transferTo(at, end - at, target)
                    : copySome(source.position(at), target, end - at);
            if (copied == 0) {
                throw new EOFException("it ends too soon");
            }
            at += copied;
        }
    }

    private static long copySome(SeekableByteChannel source, WritableByteChannel target, long maxBytes)
            throws IOException {
        ByteBuffer buffer = ByteBuffer.allocate((int) Math.min(maxBytes, BUFFER_BYTES));
        for (int read = 0; read >= 0 && buffer.hasRemaining(); ) {
            read = source.read(buffer);
        }
        for (buffer.flip(); buffer.hasRemaining(); ) {
            target.write(buffer);
        }
        return buffer.limit();
    }
}
