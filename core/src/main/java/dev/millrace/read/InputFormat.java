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

    private static final Pattern PLANNED =
            Pattern.compile(".*\\.((tsv|jsonl|geojson)(\\.gz)?|(csv|tsv|jsonl)\\.zst|shp|zip)");

    private final String suffix;

    InputFormat(String suffix) {
        this.suffix = suffix;
    }

    static Optional<InputFormat> of(Path file) {
        return Stream.of(values())
                .filter(format -> lowerName(file).endsWith(format.suffix))
                .findFirst();
    }

    /** Whether a file holds data, even if in a format that this version cannot read. Such a file is never passed over. */
    static boolean isData(Path file) {
        return of(file).isPresent() || PLANNED.matcher(lowerName(file)).matches();
    }

    private static String lowerName(Path file) {
        return Disk.name(file).toLowerCase(Locale.ROOT);
    }
}
