package dev.millrace.write;

import dev.millrace.error.MillraceException;
import dev.millrace.files.ContentHash;
import dev.millrace.files.Disk;
import dev.millrace.sql.DataFile;
import dev.millrace.store.Fingerprints;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** An output of Parquet parts. It is swapped by two renames, so a reader finds the old folder, the new one or none. */
record FolderDestination(Output output) implements Destination {
    /** Marks the folder as Millrace's. It is empty and hidden, so readers of Parquet folders pass it over. */
    private static final String MARKER = ".millrace-output";

    private static final Pattern PART = Pattern.compile("part-\\d+-([0-9a-f]{32})\\.parquet");

    @Override
    public Optional<String> obstacle() {
        Path folder = output.target();
        if (!Files.isDirectory(folder)) {
            return Files.exists(folder)
                    ? Optional.of(
                            "'" + output.path() + "' exists, and is not a folder. Move it, or write somewhere else.")
                    : Optional.empty();
        }
        boolean marked = Files.exists(folder.resolve(MARKER));
        try {
            return files().stream()
                    .filter(file -> !Disk.name(file).equals(".DS_Store"))
                    .filter(file -> !marked
                            || !(Disk.name(file).equals(MARKER)
                                    || PART.matcher(Disk.name(file)).matches()))
                    .findFirst()
                    .map(
                            file -> "the folder '" + output.path() + "' holds " + folder.relativize(file)
                                    + ", which Millrace did not write, so it will not be replaced. Move that, or write to a folder of its own.");
        } catch (IOException e) {
            throw MillraceException.cannot("read the folder " + output.path(), e);
        }
    }

    @Override
    public String stamp() throws IOException {
        StringBuilder stamps = new StringBuilder();
        for (Path file : files()) {
            stamps.append(file).append(Fingerprints.stamp(file));
        }
        return ContentHash.of(stamps.toString());
    }

    @Override
    public void draft(List<Output.Piece> pieces, Path draft, Fingerprints fingerprints) throws IOException {
        Map<String, Path> present = new HashMap<>();
        for (Path file : files()) {
            Matcher part = PART.matcher(Disk.name(file));
            if (part.matches()) {
                present.put(part.group(1), file);
            }
        }
        Files.createDirectory(draft);
        if (Files.exists(output.target())) {
            Files.setPosixFilePermissions(draft, Files.getPosixFilePermissions(output.target()));
        }
        Files.createFile(draft.resolve(MARKER));
        Set<Path> folders = new TreeSet<>(Set.of(draft));
        String number = "%0" + Math.max(5, Integer.toString(pieces.size()).length()) + "d";
        for (int i = 0; i < pieces.size(); i++) {
            DataFile piece = pieces.get(i).file();
            Path folder = Files.createDirectories(draft.resolve(pieces.get(i).folder()));
            Stream.iterate(folder, above -> !above.equals(draft), Disk::parent).forEach(folders::add);
            Path part =
                    folder.resolve("part-" + String.format(Locale.ROOT, number, i) + "-" + piece.hash() + ".parquet");
            Path unchanged = present.get(piece.hash());
            if (unchanged == null || !fingerprints.matches(unchanged, piece.hash()) || !link(part, unchanged)) {
                Files.copy(piece.path(), part);
                Disk.sync(part);
            }
        }
        for (Path folder : folders) {
            Disk.sync(folder);
        }
    }

    @Override
    public void replace(Path draft) throws IOException {
        Path old = Destination.beside(output.target(), "old");
        Disk.delete(old);
        if (Files.exists(output.target())) {
            Disk.rename(output.target(), old);
        }
        Disk.rename(draft, output.target());
        Disk.delete(old);
    }

    /** Not every file system has hard links. */
    private static boolean link(Path link, Path existing) {
        try {
            Files.createLink(link, existing);
            return true;
        } catch (IOException | UnsupportedOperationException unlinkable) {
            return false;
        }
    }

    private List<Path> files() throws IOException {
        return Files.isDirectory(output.target()) ? Disk.filesBelow(output.target()) : List.of();
    }
}
