package dev.millrace.internal.source;

import dev.millrace.internal.base.error.SourceText;
import dev.millrace.internal.base.files.Compression;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** The formats that can be read, which a file's suffix picks. */
enum InputFormat {
    CSV(".csv", ".txt", ".dat"),
    TSV(".tsv"),
    JSON_LINES(".jsonl", ".ndjson"),
    /** Lines, an array or GeoJSON, until {@link JsonKind} has looked. */
    JSON(".json"),
    JSON_ARRAY(),
    PARQUET(".parquet", ".geoparquet"),
    SHAPEFILE(".shp"),
    /** Tables or shapefiles, until {@link Unzip} has looked. */
    ZIP(".zip"),
    ZIPPED_SHAPEFILE(),
    GEOJSON(".geojson");

    static final String SUFFIXES =
            ".csv, .tsv, .txt, .dat, .json, .jsonl, .geojson (each also .gz, .zst or .bz2), .parquet, .shp or .zip";

    private static final List<String> NAMES = List.of("csv", "tsv", "json", "jsonl", "parquet", "geojson");

    @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable
    private final List<String> suffixes;

    InputFormat(String... suffixes) {
        this.suffixes = List.of(suffixes);
    }

    boolean isDelimited() {
        return this == CSV || this == TSV;
    }

    boolean isText() {
        return isDelimited() || this == JSON_LINES || this == JSON_ARRAY;
    }

    /** Whether Millrace itself reads it, feature by feature. */
    boolean isLayer() {
        return this == SHAPEFILE || this == ZIPPED_SHAPEFILE || this == GEOJSON;
    }

    /** The value of {@code format}. */
    static InputFormat named(SourceText name) {
        if (!NAMES.contains(name.value())) {
            throw name.mistake("'format' is one of " + String.join(", ", NAMES) + ", not '" + name + "'.");
        }
        return of("." + name.value()).orElseThrow();
    }

    /** By the suffix before that of any compression. A compressed file with no other suffix is delimited text. */
    static Optional<InputFormat> of(String fileName) {
        Compression compression = Compression.of(fileName);
        String inner = fileName.substring(
                        0, fileName.length() - compression.suffix().length())
                .toLowerCase(Locale.ROOT);
        if (compression != Compression.NONE && !inner.contains(".")) {
            return Optional.of(CSV);
        }
        return Stream.of(values())
                .filter(format -> format.suffixes.stream().anyMatch(inner::endsWith))
                .filter(format -> compression == Compression.NONE || format.mayBeCompressed())
                .findFirst();
    }

    private boolean mayBeCompressed() {
        return isText() || this == JSON || this == GEOJSON;
    }
}
