package dev.millrace.shapes;

import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.zip.ZipException;

/** Stops a compressed file that unpacks to far more than any real layer does. */
final class Inflation extends FilterInputStream {
    private static final long MOST_RATIO = 400;
    private static final long ALWAYS_ALLOWED_BYTES = 32 << 20;

    private long allowed;

    Inflation(InputStream unpacked, long packedBytes) {
        super(unpacked);
        allowed = Math.max(ALWAYS_ALLOWED_BYTES, MOST_RATIO * packedBytes);
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        int count = super.read(into, offset, length);
        allowed -= count;
        if (allowed < 0) {
            throw new ZipException("it unpacks to over " + MOST_RATIO
                    + " times its size, as a zip bomb does (if you trust it, unpack it yourself)");
        }
        return count;
    }
}
