package dev.millrace.internal.sink;

import dev.millrace.error.MillraceException;
import dev.millrace.internal.base.files.ContentHash;
import dev.millrace.internal.base.files.DurableFiles;
import dev.millrace.internal.base.files.FolderManifest;
import dev.millrace.internal.base.files.FolderMarker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** What an output folder holds: Parquet parts, each named by its place in the order and by its hash. */
public record PartFolder(FileSink output) {
    private static final Pattern PART = Pattern.compile("part-\\d+-([0-9a-f]{32})\\.parquet");

    /** The path of one piece from the folder. */
    static String nameOf(List<FileSink.Piece> pieces, int index) {
        FileSink.Piece piece = pieces.get(index);
        String number = "%0" + Math.max(5, Integer.toString(pieces.size()).length()) + "d";
        return (piece.folder().isEmpty() ? "" : piece.folder() + "/") + "part-"
                + String.format(Locale.ROOT, number, index) + "-" + piece.file().hash() + ".parquet";
    }

    /** The hash that a file's name claims, if it is a part. */
    public static Optional<String> hashOf(Path file) {
        return Optional.of(PART.matcher(DurableFiles.name(file)))
                .filter(Matcher::matches)
                .map(part -> part.group(1));
    }

    /** Whether a folder is an output, or is about to become one. A folder that may not be looked into counts as neither. */
    static boolean isOutput(Path folder) {
        try {
            // In this order, a draft that is renamed meanwhile is still found.
            return (folder.getParent() != null && FolderMarker.isIn(Destination.beside(folder, "draft")))
                    || FolderMarker.isIn(folder);
        } catch (MillraceException forbidden) {
            return false;
        }
    }

    /** @param own the names of the files that Millrace keeps beside the parts; the first marks the folder as Millrace's */
    Optional<String> conflict(String... own) {
        Path folder = output.target();
        if (!Files.isDirectory(folder)) {
            return Files.exists(folder)
                    ? Optional.of(
                            "'" + output.path() + "' exists, and is not a folder. Move it, or write somewhere else.")
                    : Optional.empty();
        }
        try {
            Optional<String> foreign = foreignFile(List.of(own));
            return foreign.isPresent() || output.replace() ? foreign : otherOwner();
        } catch (IOException e) {
            throw MillraceException.cannot("read the folder " + output.path(), e);
        }
    }

    private Optional<String> foreignFile(List<String> own) throws IOException {
        Path folder = output.target();
        boolean marked = Files.exists(folder.resolve(own.get(0)));
        List<Path> foreign = files().stream()
                .map(folder::relativize)
                .filter(file -> !DurableFiles.name(file).equals(".DS_Store"))
                .filter(file -> !marked || !(own.contains(file.toString()) || isPart(file)))
                .toList();
        String start = "the folder '" + output.path() + "' holds ";
        return foreign.stream()
                .filter(file -> file.getNameCount() > 1
                        && List.of(FolderMarker.NAME, FolderManifest.NAME).contains(DurableFiles.name(file)))
                .findFirst()
                .map(
                        marker -> start + marker.getParent()
                                + ", which is the output folder of another table, so it will not be replaced. Write to a folder of its own.")
                .or(
                        () -> foreign.stream()
                                .findFirst()
                                .map(
                                        file -> start + file
                                                + ", which Millrace did not write as a part of it, so it will not be replaced. Move that, or write to a folder of its own."));
    }

    /** Parts lie in the folder itself, or in those of partitions. */
    private static boolean isPart(Path relative) {
        return hashOf(relative).isPresent()
                && IntStream.range(0, relative.getNameCount() - 1)
                        .allMatch(i -> relative.getName(i).toString().contains("="));
    }

    private Optional<String> otherOwner() throws IOException {
        FolderMarker marker = FolderMarker.in(output.target()).orElse(null);
        return marker == null || output.owner().wrote(marker, output.target())
                ? Optional.empty()
                : Optional.of("the folder '" + output.path() + "' holds the table '" + marker.table()
                        + "' of another pipeline, " + output.owner().locate(marker, output.target())
                        + ". Write to a folder of its own, or add 'replace: true' to 'write' to discard that table.");
    }

    String stamp() throws IOException {
        StringBuilder stamps = new StringBuilder();
        for (Path file : files()) {
            stamps.append(file).append(DurableFiles.stamp(file));
        }
        return ContentHash.of(stamps.toString());
    }

    List<Path> files() throws IOException {
        return Files.isDirectory(output.target()) ? DurableFiles.filesBelow(output.target()) : List.of();
    }
}
