package dev.millrace.internal.base.files;

import com.github.luben.zstd.ZstdInputStream;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Locale;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;

/** How a text file is compressed, which its last suffix says. */
public enum Compression {
    GZIP(".gz"),
    ZSTD(".zst"),
    BZIP2(".bz2"),
    NONE("");

    private final String suffix;

    Compression(String suffix) {
        this.suffix = suffix;
    }

    public static Compression of(String fileName) {
        return Stream.of(values())
                .filter(compression -> fileName.toLowerCase(Locale.ROOT).endsWith(compression.suffix))
                .findFirst()
                .orElseThrow();
    }

    public String suffix() {
        return suffix;
    }

    /** Reads to the end of a file that is several compressed streams, one after another, as parallel compressors write. */
    public InputStream open(InputStream stored) throws IOException {
        return switch (this) {
            case GZIP -> new GZIPInputStream(stored, 1 << 16);
            case ZSTD -> new ZstdInputStream(stored);
            case BZIP2 -> new BZip2CompressorInputStream(new BufferedInputStream(stored, 1 << 16), true);
            case NONE -> stored;
        };
    }
}
