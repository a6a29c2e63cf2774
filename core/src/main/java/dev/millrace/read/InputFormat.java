package dev.millrace.read;

import dev.millrace.files.Disk;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The formats that can be read, which a file's suffix picks. */
enum InputFormat {
    CSV(".csv"),
    GZIPPED_CSV(".csv.gz"),
    PARQUET(".parquet");

    private static final Pattern NOTES = Pattern.compile(
            "(readme|licen[cs]e|notice).*|.*\\.(txt|md|pdf|ya?ml|log|crc|md5|sha\\d*)|thumbs\\.db|desktop\\.ini");

    private final String suffix;

    InputFormat(String suffix) {
        this.suffix = suffix;
    }

    static Optional<InputFormat> of(Path file) {
        return Stream.of(values())
                .filter(format -> lowerName(file).endsWith(format.suffix))
                .findFirst();
    }

    /** Whether a file may hold rows, even if in a format that cannot be read. Such a file is never passed over. */
    static boolean isData(Path file) {
        return of(file).isPresent() || !NOTES.matcher(lowerName(file)).matches();
    }

    private static String lowerName(Path file) {
        return Disk.name(file).toLowerCase(Locale.ROOT);
    }
}
