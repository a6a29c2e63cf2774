package dev.millrace.internal.source;

import dev.millrace.error.MillraceException;
import dev.millrace.internal.base.files.DurableFiles;
import dev.millrace.internal.source.shapes.Shapefile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The files that share a name with a .shp file, in any letter case. Each folder is listed once. */
final class ShapefileSidecars {
    private static final String SHP = ".shp";

    private final Map<Path, Map<String, Path>> folders = new HashMap<>();

    /** Those that bear on the rows of a file, by suffix. */
    Map<String, Path> of(Path file, InputFormat format) {
        Map<String, Path> sidecars = new TreeMap<>();
        if (format == InputFormat.SHAPEFILE) {
            String stem =
                    DurableFiles.name(file).substring(0, DurableFiles.name(file).length() - SHP.length());
            for (String suffix : Shapefile.SIDECARS) {
                // Where two layers differ only in case, each has its own.
                Stream.of(file.resolveSibling(stem + suffix))
                        .filter(Files::exists)
                        .findFirst()
                        .or(() -> beside(file, stem + suffix))
                        .ifPresent(path -> sidecars.put(suffix, path));
            }
        }
        return sidecars;
    }

    /** Whether a file of no known format belongs to a shapefile, as roads.shx and roads.shp.xml do to roads.shp. */
    boolean includes(Path file) {
        String name = DurableFiles.name(file);
        return (InputFormat.of(name).isEmpty() || FileNames.isNote(name))
                && IntStream.range(0, name.length())
                        .anyMatch(i -> name.charAt(i) == '.'
                                && beside(file, name.substring(0, i) + SHP).isPresent());
    }

    private Optional<Path> beside(Path file, String name) {
        return Optional.ofNullable(folders.computeIfAbsent(DurableFiles.parent(file), ShapefileSidecars::list)
                .get(name.toLowerCase(Locale.ROOT)));
    }

    private static Map<String, Path> list(Path folder) {
        try {
            Map<String, Path> files = new HashMap<>();
            DurableFiles.list(folder)
                    .forEach(file -> files.put(DurableFiles.name(file).toLowerCase(Locale.ROOT), file));
            return files;
        } catch (IOException e) {
            throw MillraceException.cannot("read " + folder, e);
        }
    }
}
