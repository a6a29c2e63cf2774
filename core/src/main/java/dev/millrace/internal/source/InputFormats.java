package dev.millrace.internal.source;

import static java.util.stream.Collectors.joining;

import dev.millrace.internal.base.error.SourceText;
import dev.millrace.internal.base.files.Compression;
import dev.millrace.internal.base.text.Words;
import dev.millrace.internal.source.csv.CsvFormat;
import dev.millrace.internal.source.format.InputFormat;
import dev.millrace.internal.source.geojson.GeoJsonFormat;
import dev.millrace.internal.source.json.JsonFormat;
import dev.millrace.internal.source.parquet.ParquetFormat;
import dev.millrace.internal.source.shapefile.ShapefileFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The registry of input formats. */
final class InputFormats {
    private static final List<InputFormat> ALL = List.of(
            CsvFormat.CSV,
            CsvFormat.TSV,
            JsonFormat.ANY,
            JsonFormat.LINES,
            new ParquetFormat(),
            new GeoJsonFormat(),
            ShapefileFormat.PLAIN);

    private static final String ZIP = ".zip";

    private InputFormats() {}

    /** The format that a value of {@code format} names. One with sidecars is known only by its suffix. */
    static InputFormat named(SourceText name) {
        Map<String, InputFormat> byName = new LinkedHashMap<>();
        ALL.stream()
                .filter(format -> format.sidecars().isEmpty())
                .forEach(format -> byName.put(format.suffixes().get(0).substring(1), format));
        InputFormat format = byName.get(name.value());
        if (format == null) {
            throw name.mistake("'format' is one of " + String.join(", ", byName.keySet()) + ", not '" + name + "'.");
        }
        return format;
    }

    /** The format that a file's suffix selects, before that of any compression. A compressed file with no other suffix is CSV. */
    static Optional<InputFormat> of(String fileName) {
        Compression compression = Compression.of(fileName);
        String inner = fileName.substring(
                        0, fileName.length() - compression.suffix().length())
                .toLowerCase(Locale.ROOT);
        if (compression != Compression.NONE && !inner.contains(".")) {
            return Optional.of(CsvFormat.CSV);
        }
        return ALL.stream()
                .filter(format -> format.suffixes().stream().anyMatch(inner::endsWith))
                .filter(format -> compression == Compression.NONE || format.mayBeCompressed())
                .findFirst();
    }

    static boolean isArchive(String fileName) {
        return fileName.toLowerCase(Locale.ROOT).endsWith(ZIP);
    }

    static boolean isKnown(String fileName) {
        return isArchive(fileName) || of(fileName).isPresent();
    }

    /** All the suffixes, for a message. */
    static String describeSuffixes() {
        List<String> compressions = Stream.of(Compression.values())
                .map(Compression::suffix)
                .filter(suffix -> !suffix.isEmpty())
                .toList();
        return suffixes(true).collect(joining(", ")) + " (each also " + Words.alternatives(compressions) + "), "
                + Words.alternatives(
                        Stream.concat(suffixes(false), Stream.of(ZIP)).toList());
    }

    private static Stream<String> suffixes(boolean mayBeCompressed) {
        return ALL.stream()
                .filter(format -> format.mayBeCompressed() == mayBeCompressed)
                .flatMap(format -> format.suffixes().stream());
    }
}
