package dev.millrace.internal.base.files;

import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.zip.ZipException;

/** Stops a compressed file that unpacks to far more than real data does. */
public final class DecompressionLimit extends FilterInputStream {
    private static final long MAX_RATIO = 400;
    private static final long ALWAYS_ALLOWED_BYTES = 32 << 20;

    private final long packedBytes;
    private long unpackedBytes;

    public DecompressionLimit(InputStream unpacked, long packedBytes) {
        super(unpacked);
        this.packedBytes = packedBytes;
    }

    public static void check(long packedBytes, long unpackedBytes) throws ZipException {
        if (unpackedBytes > Math.max(ALWAYS_ALLOWED_BYTES, MAX_RATIO * packedBytes)) {
            throw new ZipException("it unpacks to over " + MAX_RATIO
                    + " times its size, as a zip bomb does (if you trust it, unpack it yourself)");
        }
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        int count = super.read(into, offset, length);
        unpackedBytes += Math.max(0, count);
        check(packedBytes, unpackedBytes);
        return count;
    }
}
